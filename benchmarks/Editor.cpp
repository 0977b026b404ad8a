#include "Editor.h"

#include "findings/Unicode.h"

#include <fstream>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using json::Object;

namespace cudatidy::benchmark {

Editor::Editor(const Command &Server) {
  std::array<int, 2> Ends = {};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data());
  Process = start(Server, Ends[1]);
  close(Ends[1]);
  Channel = fdopen(Ends[0], "r");
  ask("initialize", Object{{"capabilities", Object()}});
  tell("initialized", Object());
}

Editor::~Editor() {
  std::fclose(Channel);
  waitpid(Process, nullptr, 0);
}

std::string Editor::uriOf(StringRef File) {
  return "file://" + percentEncoded(File);
}

void Editor::sendRaw(StringRef Body) {
  const std::string Text =
      formatv("Content-Length: {0}\r\n\r\n{1}", Body.size(), Body);
  send(fileno(Channel), Text.data(), Text.size(), MSG_NOSIGNAL);
}

void Editor::tell(StringRef Method, json::Value Parameters) {
  const json::Value Message = Object{{"jsonrpc", "2.0"},
                                     {"method", Method},
                                     {"params", std::move(Parameters)}};
  sendRaw(formatv("{0}", Message).str());
}

Object Editor::receive() {
  std::string Header;
  while (!Header.ends_with("\r\n\r\n") && std::feof(Channel) == 0)
    Header += static_cast<char>(std::fgetc(Channel));
  size_t Length = 0;
  StringRef(Header).split(':').second.trim().getAsInteger(10, Length);
  std::string Body(Length, ' ');
  Body.resize(std::fread(Body.data(), 1, Length, Channel));
  const std::optional<json::Value> Message =
      expectedToOptional(json::parse(Body));
  return Message ? *Message->getAsObject() : Object();
}

Object Editor::ask(StringRef Method, json::Value Parameters) {
  const json::Value Request = Object{{"jsonrpc", "2.0"},
                                     {"id", ++Requests},
                                     {"method", Method},
                                     {"params", std::move(Parameters)}};
  sendRaw(formatv("{0}", Request).str());
  Object Message = receive();
  while (!Message.empty() && Message.getInteger("id") != Requests)
    Message = receive();
  return Message;
}

void Editor::type(const std::string &File, StringRef Text) {
  Object Document{{"uri", uriOf(File)}, {"version", ++Versions[File]}};
  if (Versions[File] == 1) {
    Document["text"] = validUtf8(Text);
    tell("textDocument/didOpen", Object{{"textDocument", std::move(Document)}});
    return;
  }
  tell("textDocument/didChange",
       Object{
           {"textDocument", std::move(Document)},
           {"contentChanges", json::Array{Object{{"text", validUtf8(Text)}}}}});
}

json::Array Editor::diagnostics(const std::string &File) {
  for (Object Message = receive(); !Message.empty(); Message = receive())
    if (const Object *Said = Message.getObject("params");
        Said && Said->getString("uri") == uriOf(File) &&
        Said->getInteger("version").value_or(0) == Versions[File])
      return *Said->getArray("diagnostics");
  return json::Array{"the server has ended"};
}

double Editor::residentMebibytes() const {
  double Total = 0, Resident = 0;
  std::ifstream(formatv("/proc/{0}/statm", Process).str()) >> Total >> Resident;
  return Resident * getpagesize() / (1 << 20);
}

} // namespace cudatidy::benchmark
