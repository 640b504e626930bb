// Writes a dense Granite 4 model as GGUF, with its matrices in 8 bits. node-llama-cpp has no converter.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ALIGNMENT = 32;
const F32 = 0;
const Q8_0 = 8;
/** In Q8_0, this many weights share a scale. */
const BLOCK = 32;
const NAMES = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  output_linear: "ffn_down",
};

const bytesOf = (typed) => Buffer.from(typed.buffer);
const u32 = (value) => bytesOf(Uint32Array.of(value));
const u64 = (value) => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (length) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
const field = {
  whole: (value) => [u32(4), u32(value)],
  real: (value) => [u32(6), bytesOf(Float32Array.of(value))],
  no: () => [u32(7), Buffer.of(0)],
  text: (value) => [u32(8), text(value)],
  texts: (values) => [u32(9), u32(8), u64(values.length), ...values.map(text)],
  kinds: (values) => [u32(9), u32(5), u64(values.length), bytesOf(Int32Array.from(values))],
};

function metadata(config, { model, added_tokens: added }) {
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const kinds = tokens.map(() => 1);
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  for (const { id, content, special } of added) {
    tokens[id] = content;
    kinds[id] = special ? 3 : 4;
  }
  return {
    "general.architecture": field.text("granite"),
    "granite.context_length": field.whole(config.max_position_embeddings),
    "granite.embedding_length": field.whole(config.hidden_size),
    "granite.block_count": field.whole(config.num_hidden_layers),
    "granite.feed_forward_length": field.whole(config.shared_intermediate_size),
    "granite.attention.head_count": field.whole(config.num_attention_heads),
    "granite.attention.head_count_kv": field.whole(config.num_key_value_heads),
    "granite.attention.layer_norm_rms_epsilon": field.real(config.rms_norm_eps),
    "granite.attention.scale": field.real(config.attention_multiplier),
    "granite.embedding_scale": field.real(config.embedding_multiplier),
    "granite.residual_scale": field.real(config.residual_multiplier),
    "granite.logit_scale": field.real(config.logits_scaling),
    "granite.rope.freq_base": field.real(config.rope_theta),
    "tokenizer.ggml.model": field.text("gpt2"),
    "tokenizer.ggml.pre": field.text("dbrx"),
    "tokenizer.ggml.tokens": field.texts(tokens),
    "tokenizer.ggml.token_type": field.kinds(kinds),
    "tokenizer.ggml.merges": field.texts(model.merges.map((merge) => [merge].flat().join(" "))),
    "tokenizer.ggml.eos_token_id": field.whole(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": field.no(),
  };
}

/** Hugging Face keeps the two halves of each head's rotary pairs apart; llama.cpp has them side by side. */
function interleave(data, rows, heads) {
  const [width, size] = [data.length / rows, rows / heads];
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const within = row % size;
      const from = row - within + (within % 2) * (size / 2) + (within >> 1);
      return data.subarray(from * width, (from + 1) * width);
    }),
  );
}

/** A bfloat16 is the upper half of a float32. */
const widened = (data) =>
  new Float32Array(Uint32Array.from(new Uint16Array(new Uint8Array(data).buffer), (half) => half << 16).buffer);

/** The bits of a positive number as a float16, rounded up so that no weight overflows its byte. */
function halfOf(value) {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  const steps = Math.ceil(value / 2 ** (exponent - 10));
  return { bits: ((exponent + 14) << 10) + steps, rounded: steps * 2 ** (exponent - 10) };
}

function quantized(weights) {
  const out = Buffer.alloc((weights.length / BLOCK) * (BLOCK + 2));
  for (let from = 0, to = 0; from < weights.length; from += BLOCK, to += BLOCK + 2) {
    const block = weights.subarray(from, from + BLOCK);
    const { bits, rounded } = halfOf(block.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1e-9) / 127);
    out.writeUInt16LE(bits, to);
    for (let at = 0; at < BLOCK; at++) out[to + 2 + at] = Math.round(block[at] / rounded);
  }
  return out;
}

function tensorsIn(file, config) {
  const start = 8 + Number(file.readBigUInt64LE());
  const entries = Object.entries(JSON.parse(file.subarray(8, start))).filter(([name]) =>
    /^model\..*\.weight$/.test(name),
  );
  return entries.flatMap(([name, { shape, data_offsets: offsets }]) => {
    const data = file.subarray(start + offsets[0], start + offsets[1]);
    const layer = /layers\.(\d+)/.exec(name)?.[1];
    const part = name.split(".").at(-2);
    const tensor = (own, ownShape, ownData) => ({
      name: `${layer ? `blk.${layer}.` : ""}${own}.weight`,
      shape: ownShape,
      data: shape.length === 1 ? bytesOf(widened(ownData)) : quantized(widened(ownData)),
    });
    if (part === "input_linear") {
      const half = [shape[0] / 2, shape[1]];
      const middle = data.length / 2;
      return [tensor("ffn_gate", half, data.subarray(0, middle)), tensor("ffn_up", half, data.subarray(middle))];
    }
    const heads = { q_proj: config.num_attention_heads, k_proj: config.num_key_value_heads }[part];
    return tensor(NAMES[part], shape, heads ? interleave(data, shape[0], heads) : data);
  });
}

export function convert(folder, target) {
  const json = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const config = json("config.json");
  const tensors = tensorsIn(readFileSync(join(folder, "model.safetensors")), config);
  const fields = Object.entries(metadata(config, json("tokenizer.json")));

  let offset = 0;
  const infos = tensors.flatMap(({ name, shape, data }) => {
    const type = shape.length === 1 ? F32 : Q8_0;
    const info = [text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(type), u64(offset)];
    offset += data.length;
    return info;
  });
  const header = Buffer.concat([
    Buffer.from("GGUF"),
    u32(3),
    u64(tensors.length),
    u64(fields.length),
    ...fields.flatMap(([key, value]) => [text(key), Buffer.concat(value)]),
    ...infos,
  ]);
  writeFileSync(target, Buffer.concat([header, padding(header.length), ...tensors.map(({ data }) => data)]));
}
