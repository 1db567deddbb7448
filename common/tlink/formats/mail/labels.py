"""The labels of a header's fields, in the languages that mail programs are sold in."""

import re
from enum import StrEnum


class Field(StrEnum):
    """A field of a message's header."""

    SENDER = "sender"
    DATE = "date"
    TO = "to"
    CC = "cc"
    SUBJECT = "subject"
    OTHER = "other"


_LABELS = {
    Field.SENDER: """from, von, de, da, van, från, fra, od, lähettäjä, feladó, kimden, de la, от,
        від, από, 发件人, 寄件者, 差出人, 보낸 사람, expéditeur, mittente""",
    Field.DATE: """sent, date, date sent, sent on, gesendet, datum, envoyé, envoyé le, enviado,
        enviada, enviado el, enviada em, enviado em, fecha, inviato, data, verzonden, skickat,
        sendt, dato, wysłano, odesláno, lähetetty, elküldve, gönderildi, tarih, trimis, отправлено,
        дата, надіслано, 发送时间, 日期, 寄件日期, 送信日時, 日付, 보낸 날짜""",
    Field.TO: """to, an, à, a, para, aan, till, til, do, komu, pour, vastaanottaja, címzett, kime,
        către, кому, προς, 收件人, 收件者, 宛先, 받는 사람""",
    Field.CC: "cc, copy to, kopie, kopia, kopi, kopio, copie, copie à, dw, копия, 抄送, 副本, 참조",
    Field.SUBJECT: """subject, subj, re, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp,
        ämne, emne, temat, předmět, aihe, tárgy, konu, subiect, тема, θέμα, 主题, 主旨, 件名,
        제목""",
    Field.OTHER: """bcc, sent by, reply to, importance, priority, sensitivity, attachments,
        attachment, categories, organization, sender, newsgroups, references, received, wichtigkeit,
        anlagen, antwort an, pièces jointes, répondre à, importancia""",
}
_FIELDS = {label.strip(): field for field, labels in _LABELS.items() for label in labels.split(",")}
# Stars are what is left of bold type, and a bar of a table's cell.
_LABELLED = re.compile(r"[\s*|]*([^\W\d_][\w -]{0,24}?)\**\s?[:：][\s*|]*(.*)")
_TECHNICAL = re.compile(r"(?i)(?:x|content|mime|message|reply|in-reply|return|thread|list)-[\w-]+")


def split_label(line: str) -> tuple[str, str] | None:
    """The label and the value of a line such as "*Sent:* Monday"."""
    match = _LABELLED.match(line)
    return (match[1], match[2]) if match else None


def read_field(line: str) -> tuple[Field, str] | None:
    """The field that a line opens, and its value; or None if it has no label that is known."""
    label, value = split_label(line) or ("", "")
    field = Field.OTHER if _TECHNICAL.fullmatch(label) else _FIELDS.get(label.lower())
    return (field, value) if field else None
