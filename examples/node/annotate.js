// Text to links from Node, with nothing of tlink's but protos/.
// Usage: npm install && node annotate.js [HOST:PORT]
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const loader = require("@grpc/proto-loader");

const contracts = loader.loadSync("tlink/v1/classifier.proto", {
  includeDirs: [path.join(__dirname, "../../protos")],
  enums: String,
  defaults: true,
});
const { ClassifierService } = grpc.loadPackageDefinition(contracts).tlink.v1;
const address = process.argv[2] ?? "localhost:50051";
// gRPC takes answers of up to 4 MiB unless told otherwise, and a book's is larger.
const options = { "grpc.max_receive_message_length": 512 * 2 ** 20 };
const client = new ClassifierService(address, grpc.credentials.createInsecure(), options);

const headers = new grpc.Metadata();
if (process.env.TLINK_TOKEN) headers.set("authorization", `Bearer ${process.env.TLINK_TOKEN}`);

const document = { text: "The minister resigned on Friday.", date: "2024-03-13" };
client.annotate({ document }, headers, (error, response) => {
  if (error) throw error;
  const { events, times, links } = response.document;
  for (const link of links) {
    const event = events.find(({ id }) => id === link.event);
    const time = times.find(({ id }) => id === link.time);
    console.log(event.text, link.relation, time.value, link.confidence.toFixed(2));
  }
});
