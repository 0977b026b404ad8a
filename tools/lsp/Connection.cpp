#include "lsp/Connection.h"

#include "findings/Json.h"
#include "findings/Unicode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <unistd.h>

using namespace llvm;

namespace cudatidy::lsp {
namespace {

void send(json::Object Message) {
  Message["jsonrpc"] = "2.0";
  const std::string Text = formatv("{0}", json::Value(std::move(Message)));
  outs() << "Content-Length: " << Text.size() << "\r\n\r\n" << Text;
  outs().flush();
}

size_t contentLength(StringRef Headers) {
  size_t Length = 0;
  for (StringRef Line : split(Headers, "\r\n"))
    if (Line.consume_front_insensitive("content-length:"))
      to_integer(Line.trim(), Length, 10);
  return Length;
}

} // namespace

bool Connection::receive() {
  std::array<char, 1U << 16U> Buffer;
  const ssize_t Size = sys::RetryAfterSignal(-1, ::read, STDIN_FILENO,
                                             Buffer.data(), Buffer.size());
  if (Size > 0)
    Input.append(Buffer.data(), Size);
  return Size > 0;
}

std::optional<json::Object> Connection::next() {
  constexpr StringRef Separator = "\r\n\r\n";
  while (StringRef(Input).contains(Separator)) {
    const auto [Headers, Rest] = StringRef(Input).split(Separator);
    const size_t Length = contentLength(Headers);
    if (Rest.size() < Length)
      break;
    Expected<json::Value> Message = parseJson(Rest.take_front(Length));
    Input.erase(0, Headers.size() + Separator.size() + Length);
    if (!Message)
      refuse(nullptr, Failure::Unparsable, toString(Message.takeError()));
    else if (json::Object *Fields = Message->getAsObject())
      return std::move(*Fields);
    else
      refuse(nullptr, Failure::InvalidRequest, "a message is an object");
  }
  return std::nullopt;
}

void notify(StringRef Method, json::Value Parameters) {
  send(json::Object{{"method", Method}, {"params", std::move(Parameters)}});
}

void ask(StringRef Method, json::Value Parameters) {
  static int64_t Asked = 0;
  send(json::Object{
      {"id", ++Asked}, {"method", Method}, {"params", std::move(Parameters)}});
}

void reply(json::Value Id, json::Value Result) {
  send(json::Object{{"id", std::move(Id)}, {"result", std::move(Result)}});
}

void refuse(json::Value Id, Failure Code, const Twine &Why) {
  send(
      json::Object{{"id", std::move(Id)},
                   {"error", json::Object{{"code", static_cast<int>(Code)},
                                          {"message", validUtf8(Why.str())}}}});
}

const json::Value &member(const json::Value &In, ArrayRef<StringRef> Keys) {
  static const json::Value Nothing = nullptr;
  const json::Value *Found = &In;
  for (const StringRef Key : Keys) {
    const json::Object *Fields = Found->getAsObject();
    Found = Fields ? Fields->get(Key) : nullptr;
    if (!Found)
      return Nothing;
  }
  return *Found;
}

} // namespace cudatidy::lsp
