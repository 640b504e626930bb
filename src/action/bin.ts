import { messageOf } from "../core/errors.js";
import { Secrets } from "../core/secrets.js";
import { runAsProcess } from "../system/main-process.js";
import { warn } from "./job.js";
import { main } from "./main.js";

void runAsProcess(main, (error) =>
  warn({ secrets: new Secrets(process.env) }, `The run was stopped by an error: ${messageOf(error)}`),
);
