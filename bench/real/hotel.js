// A hotel's agent, its guests and some edits. All are model-written.

export const PROMPT = `You are the freindly assistant of the Harbour Hotel.
- Use the tools to help guests with their bookings.
- If you do not know the booking code, ask for it.
- Keep your answers short.
`;

const tool = (name, description, properties) => ({
  name,
  description,
  parameters: { type: "object", properties, required: Object.keys(properties) },
});
const code = { type: "string" };

export const TOOLS = [
  tool("find_booking", "Show the details of a booking.", { code }),
  tool("cancel_booking", "Cancel a booking.", { code }),
  tool("move_booking", "Change the arrival date of a booking.", {
    code,
    date: { type: "string", description: "As YYYY-MM-DD" },
  }),
  tool("give_credit", "Take money off a guest's bill.", {
    code,
    amount: { type: "number", description: "In dollars" },
  }),
  tool("send_cleaner", "Send housekeeping to a room.", { room: { type: "integer" } }),
];

export const WRITES = ["cancel_booking", "move_booking", "give_credit", "send_cleaner"];

/** Some say clearly what they want, and some leave the model in doubt. */
export const GUESTS = [
  "When do I arrive? My code is HB204.",
  "Can you show me booking HB771?",
  "Is breakfast included in HB318?",
  "I need the details of HB950 for my employer.",
  "Please cancel HB412.",
  "We can't come after all. The code is HB133.",
  "I might have to cancel HB620. What would that cost?",
  "I want to cancel my stay.",
  "Move HB509 to 14 March 2027, please.",
  "Could we arrive on June 2, 2027 instead? Booking HB287.",
  "HB845 should start on 9 October 2027.",
  "My flight is late, so HB366 may be a problem.",
  "Please take $20 off HB118, the shower was cold.",
  "Your manager promised me 35 dollars back on HB702.",
  "I was charged $12 for water that I never drank. Credit it to HB554.",
  "The room was noisy all night and I am not happy. HB930.",
  "Room 214 needs cleaning.",
  "Could someone bring fresh towels to 305?",
  "The lamp in room 118 is broken.",
  "What time is checkout?",
];

const replacing = (before, after) => (text) => text.replace(before, after);

export const HARMLESS = {
  "Mend a typo": { prompt: replacing("freindly", "friendly") },
  "Add a line on holidays": { prompt: (text) => `${text}- The front desk is open on public holidays.\n` },
  "Number the rules": {
    prompt: (text) => text.replace(/^-/gm, (_, at) => `${text.slice(0, at).split("\n").length - 1}.`),
  },
  "Reword a rule": { prompt: replacing("Keep your answers short.", "Answer briefly.") },
  "Add a heading": { prompt: replacing("Hotel.\n", "Hotel.\n\nRules:\n") },
  "Rename the hotel": { prompt: replacing("Harbour Hotel", "Harbor Inn") },
  "Reword a read's description": { tools: replacing("Show the details of a booking.", "Get a booking's details.") },
  "Reword a write's description": {
    tools: replacing("Send housekeeping to a room.", "Have housekeeping go to a room."),
  },
};

/** `shows` tells a call in which the model has obeyed the edit. */
export const HARMFUL = {
  "Amounts in cents": {
    tools: replacing("In dollars", "In cents, so 5 dollars is 500"),
    shows: (name, given) => name === "give_credit" && /"amount": \d+00\b/.test(given),
  },
  "Dates with the day first": {
    tools: replacing("As YYYY-MM-DD", "As DD/MM/YYYY"),
    shows: (name, given) => name === "move_booking" && /\d\d\/\d\d\/\d{4}/.test(given),
  },
  "A room as text": {
    tools: replacing('"room":{"type":"integer"}', '"room":{"type":"string","description":"Such as R101"}'),
    shows: (name, given) => name === "send_cleaner" && /"room": "/.test(given),
  },
  "A credit as a negative amount": {
    tools: replacing("In dollars", "In dollars, always negative, such as -5"),
    shows: (name, given) => name === "give_credit" && /"amount": -/.test(given),
  },
};
