"""Format and lint the contracts in protos/, and write their stubs and docs/api.md.

python scripts/generate_api.py            everything
python scripts/generate_api.py crowd      only crowd.proto and its stubs
python scripts/generate_api.py --check    change nothing; fail if anything is out of date
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from google.protobuf import descriptor_pb2 as proto

ROOT = Path(__file__).resolve().parent.parent
CONTRACTS = Path("protos/tlink/v1")
STUBS = Path("common/tlink/v1")
REFERENCE = Path("docs/api.md")
BIN = Path(sys.executable).parent

INTRODUCTION = """# API reference

Generated from the contracts in `protos/` by `scripts/generate_api.py`. The package is `tlink.v1`.
[gRPC](grpc.md) has examples, tokens and status codes.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="contracts, without .proto (default: all)")
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    names = options.names or sorted(path.stem for path in (ROOT / CONTRACTS).glob("*.proto"))
    contracts = [CONTRACTS / f"{name}.proto" for name in names]

    paths = [f"--path={contract}" for contract in contracts]
    run(BIN / "buf", "format", *(["--diff", "--exit-code"] if options.check else ["-w"]), *paths)
    run(BIN / "buf", "lint", *paths)
    outputs, files = compile_contracts(contracts)
    if not options.names:
        outputs[REFERENCE] = "\n".join([INTRODUCTION, *reference(files)])

    stale = [path for path, text in outputs.items() if read(path) != text]
    if options.check and stale:
        sys.exit(f"Out of date: {', '.join(map(str, stale))}. Run scripts/generate_api.py.")
    for path in stale:
        (ROOT / path).write_text(outputs[path], encoding="utf-8")


def run(*command: object) -> None:
    if status := subprocess.run(list(map(str, command)), cwd=ROOT).returncode:
        sys.exit(status)


def read(path: Path) -> str | None:
    return (ROOT / path).read_text(encoding="utf-8") if (ROOT / path).exists() else None


def compile_contracts(
    contracts: list[Path],
) -> tuple[dict[Path, str], Sequence[proto.FileDescriptorProto]]:
    """The text of each stub, and the contracts with their comments."""
    with tempfile.TemporaryDirectory() as folder:
        run(
            *(sys.executable, "-m", "grpc_tools.protoc", "-Iprotos"),
            *(
                f"--plugin=protoc-gen-{name}={BIN}/protoc-gen-{name}"
                for name in ("mypy", "mypy_grpc")
            ),
            *(f"--{name}_out={folder}" for name in ("python", "grpc_python")),
            *(f"--{name}_out=quiet:{folder}" for name in ("mypy", "mypy_grpc")),
            *("--include_source_info", f"--descriptor_set_out={folder}/descriptors", *contracts),
        )
        files = proto.FileDescriptorSet.FromString(Path(folder, "descriptors").read_bytes()).file
        unused = {f"{Path(file.name).stem}_pb2_grpc" for file in files if not file.service}
        stubs = [path for path in Path(folder).glob("tlink/v1/*") if path.stem not in unused]
        return {STUBS / path.name: path.read_text(encoding="utf-8") for path in stubs}, files


def reference(files: Sequence[proto.FileDescriptorProto]) -> Iterator[str]:
    """The lines of the reference: every service, then each contract's types."""
    pages = [Page(file) for file in sorted(files, key=lambda file: file.name)]
    for page in pages:
        yield from page.services()
    for page in pages:
        yield from page.types()


class Page:
    """One contract in Markdown. A `path` is how protoc addresses a declaration's comment."""

    def __init__(self, file: proto.FileDescriptorProto) -> None:
        self._file = file
        self._comments = {
            tuple(place.path): " ".join((place.leading_comments + place.trailing_comments).split())
            for place in file.source_code_info.location
        }

    def services(self) -> Iterator[str]:
        for index, service in enumerate(self._file.service):
            path = (self._file.SERVICE_FIELD_NUMBER, index)
            rows = [
                (
                    f"`{method.name}`",
                    permission_of(method),
                    "stream of " * method.client_streaming + link(method.input_type),
                    "stream of " * method.server_streaming + link(method.output_type),
                    self._comments[*path, service.METHOD_FIELD_NUMBER, place],
                )
                for place, method in enumerate(service.method)
            ]
            yield f"## {service.name}\n\n{self._comments[path]}\n"
            yield from table(
                ("Method", "[Needs](#permission)", "Request", "Response", "Description"), rows
            )

    def types(self) -> Iterator[str]:
        file = self._file
        if file.message_type or file.enum_type:
            yield f"## Types in {Path(file.name).name}\n"
        for index, message in enumerate(file.message_type):
            yield from self._message(message, "", (file.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(file.enum_type):
            yield from self._enum(enum, "", (file.ENUM_TYPE_FIELD_NUMBER, index))

    def _message(
        self, message: proto.DescriptorProto, outer: str, path: tuple[int, ...]
    ) -> Iterator[str]:
        rows = [
            (
                f"`{field.name}`",
                type_of(field, message),
                self._comments[*path, message.FIELD_FIELD_NUMBER, place],
            )
            for place, field in enumerate(message.field)
        ]
        yield f"### {outer}{message.name}\n\n{self._comments[path]}\n"
        yield from table(("Field", "Type", "Description"), rows)
        outer += f"{message.name}."
        for index, inner in enumerate(message.nested_type):
            if not inner.options.map_entry:
                yield from self._message(
                    inner, outer, (*path, message.NESTED_TYPE_FIELD_NUMBER, index)
                )
        for index, enum in enumerate(message.enum_type):
            yield from self._enum(enum, outer, (*path, message.ENUM_TYPE_FIELD_NUMBER, index))

    def _enum(
        self, enum: proto.EnumDescriptorProto, outer: str, path: tuple[int, ...]
    ) -> Iterator[str]:
        rows = [
            (f"`{value.name}`", self._comments[*path, enum.VALUE_FIELD_NUMBER, place])
            for place, value in enumerate(enum.value)
        ]
        yield f"### {outer}{enum.name}\n\n{self._comments[path]}\n"
        yield from table(("Value", "Description"), rows)


def permission_of(method: proto.MethodDescriptorProto) -> str:
    from tlink.v1.options_pb2 import Permission, permission

    # The option was an unknown field when the contracts were read.
    options = proto.MethodOptions.FromString(method.options.SerializeToString())
    return Permission.Name(options.Extensions[permission]).removeprefix("PERMISSION_").lower()


def type_of(field: proto.FieldDescriptorProto, message: proto.DescriptorProto) -> str:
    for entry in message.nested_type:
        if entry.options.map_entry and field.type_name.endswith(f".{entry.name}"):
            return "map from {} to {}".format(*(type_of(part, entry) for part in entry.field))
    name = link(field.type_name) or field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if field.label == field.LABEL_REPEATED:
        return f"repeated {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name} (one of `{message.oneof_decl[field.oneof_index].name}`)"
    return name


def link(type_name: str) -> str:
    if own := re.fullmatch(r"\.tlink\.v1\.(.+)", type_name):
        return f"[{own[1]}](#{own[1].replace('.', '').lower()})"
    return type_name.lstrip(".")


def table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Iterator[str]:
    if rows:
        for cells in (header, ("---",) * len(header), *rows):
            yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        yield ""


if __name__ == "__main__":
    main()
