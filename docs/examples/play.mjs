// Has the service play Ganymede 4x4 against itself, from solver.proto alone.
// Usage: npm install && node play.mjs [HOST:PORT]
// Outside a clone, first put the contract beside this file: smallboard-proto > solver.proto
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const proto = ["solver.proto", "../../proto/smallboard/v1/solver.proto"]
  .map((path) => fileURLToPath(new URL(path, import.meta.url)))
  .find(existsSync);
if (!proto) {
  console.error("There is no solver.proto beside play.mjs. Run: smallboard-proto > solver.proto");
  process.exit(2);
}
const definition = loadSync(proto, { enums: String });
const { SolverService } = grpc.loadPackageDefinition(definition).smallboard.v1;
const address = process.argv[2] ?? "127.0.0.1:50051";
const client = new SolverService(address, grpc.credentials.createInsecure());
const bestMove = promisify(client.bestMove).bind(client);

let position = { game: "GAME_GANYMEDE", text: "4x4" };
let reply;
do {
  reply = await bestMove({ position, options: { timeLimit: { seconds: 5 } } });
  position = reply.nextPosition;
  console.log(reply.move.padEnd(9), position.text);
} while (!reply.isOver);
console.log("final score", reply.value.score);
client.close();
