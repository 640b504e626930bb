from fastapi import FastAPI
from pydantic import BaseModel

from langgraph_agent import answer

app = FastAPI()


class Chat(BaseModel):
    message: str


@app.post("/chat")
def chat(request: Chat) -> dict:
    return {"answer": answer(request.message)}
