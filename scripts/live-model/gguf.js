// Writes a Llama-shaped Hugging Face model with bfloat16 weights as GGUF. conda-forge's llama.cpp has no converter.
import { closeSync, openSync, readFileSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";

const ALIGNMENT = 32;
const [F32, BF16] = [0, 30];
const NAMES = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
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

function metadata(config, tokenizer) {
  const tokens = Object.entries(tokenizer.model.vocab)
    .sort((a, b) => a[1] - b[1])
    .map(([token]) => token);
  const control = new Set(tokenizer.added_tokens.map(({ content }) => content));
  return {
    "general.architecture": field.text("llama"),
    "llama.context_length": field.whole(config.max_position_embeddings),
    "llama.embedding_length": field.whole(config.hidden_size),
    "llama.block_count": field.whole(config.num_hidden_layers),
    "llama.feed_forward_length": field.whole(config.intermediate_size),
    "llama.attention.head_count": field.whole(config.num_attention_heads),
    "llama.attention.head_count_kv": field.whole(config.num_key_value_heads),
    "llama.attention.layer_norm_rms_epsilon": field.real(config.rms_norm_eps),
    "llama.rope.freq_base": field.real(config.rope_theta),
    "tokenizer.ggml.model": field.text("gpt2"),
    "tokenizer.ggml.pre": field.text("smollm"),
    "tokenizer.ggml.tokens": field.texts(tokens),
    "tokenizer.ggml.token_type": field.kinds(tokens.map((token) => (control.has(token) ? 3 : 1))),
    "tokenizer.ggml.merges": field.texts(tokenizer.model.merges.map((merge) => [merge].flat().join(" "))),
    "tokenizer.ggml.bos_token_id": field.whole(config.bos_token_id),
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

export function convert(folder, target) {
  const json = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const config = json("config.json");
  const source = openSync(join(folder, "model.safetensors"));
  const read = (start, length) => {
    const data = Buffer.alloc(length);
    readSync(source, data, 0, length, start);
    return data;
  };
  const headerLength = Number(read(0, 8).readBigUInt64LE());
  const tensors = Object.entries(JSON.parse(read(8, headerLength))).filter(([name]) => name.endsWith(".weight"));
  const fields = Object.entries(metadata(config, json("tokenizer.json")));

  let offset = 0;
  const infos = tensors.flatMap(
    ([
      name,
      {
        shape,
        data_offsets: [start, end],
      },
    ]) => {
      const layer = /layers\.(\d+)/.exec(name)?.[1];
      const info = [
        text(`${layer ? `blk.${layer}.` : ""}${NAMES[name.split(".").at(-2)]}.weight`),
        u32(shape.length),
        ...shape.toReversed().map(u64),
        u32(shape.length === 1 ? F32 : BF16),
        u64(offset),
      ];
      offset += (end - start) * (shape.length === 1 ? 2 : 1);
      return info;
    },
  );
  const header = Buffer.concat([
    Buffer.from("GGUF"),
    u32(3),
    u64(tensors.length),
    u64(fields.length),
    ...fields.flatMap(([key, value]) => [text(key), Buffer.concat(value)]),
    ...infos,
  ]);
  const out = openSync(target, "w");
  writeSync(out, Buffer.concat([header, padding(header.length)]));
  for (const [
    name,
    {
      shape,
      data_offsets: [start, end],
    },
  ] of tensors) {
    const data = read(8 + headerLength + start, end - start);
    const heads = { q_proj: config.num_attention_heads, k_proj: config.num_key_value_heads }[name.split(".").at(-2)];
    if (shape.length === 1)
      writeSync(out, bytesOf(Uint32Array.from(new Uint16Array(data.buffer), (half) => half << 16)));
    else writeSync(out, heads ? interleave(data, shape[0], heads) : data);
  }
  for (const descriptor of [source, out]) closeSync(descriptor);
}
