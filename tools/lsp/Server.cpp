// The server itself parses nothing. Each check is a child process, so a crash
// ends only that check, stale work is cancelled by a kill, and no memory stays
// behind.
#include "lsp/Server.h"

#include "driver/Workers.h"
#include "driver/project/Database.h"
#include "findings/Unicode.h"
#include "frontend/SourceFiles.h"
#include "lsp/Connection.h"
#include "lsp/Exhibits.h"
#include "lsp/Presentation.h"

#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace cudatidy::lsp {
namespace {

using json::Array;
using json::Object;
using json::Value;

struct Hover {
  Value Id;
  unsigned Line;
};

struct Document {
  std::string Uri;
  std::string Text;
  int64_t Version = 0;
  uint64_t Touched = 0; ///< Higher for a later edit.
  bool Stale = true;    ///< `Result` is from before an edit of some file.
  bool HasRows = false;
  UnitResult Result;
  std::vector<Hover> Hovers; ///< Waiting for the rows.
};

/// The real path of the document that \p Parameters names; empty if it is not a
/// file.
std::string fileIn(const Value &Parameters) {
  StringRef Uri =
      member(Parameters, {"textDocument", "uri"}).getAsString().value_or("");
  if (!Uri.consume_front_insensitive("file:"))
    return "";
  // The authority is optional: `file:/a.cu` is `file://localhost/a.cu`.
  if (Uri.consume_front("//"))
    Uri = Uri.substr(Uri.find('/'));
  return Uri.starts_with('/') ? realPath(percentDecoded(Uri)) : "";
}

unsigned lineOf(const Value &Position) {
  return member(Position, {"line"}).getAsInteger().value_or(0) + 1;
}

Object capabilities() {
  constexpr int WholeText = 1;
  return Object{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync",
       Object{{"openClose", true}, {"change", WholeText}, {"save", true}}},
      {"codeActionProvider", Object{{"codeActionKinds", {"quickfix"}}}},
      {"executeCommandProvider", Object{{"commands", exhibitCommands()}}},
      {"hoverProvider", true}};
}

class Server : EditorFiles {
public:
  explicit Server(CheckFile Check) : Check(Check) {}

  bool run() {
    while (!Exiting) {
      startCheck();
      std::array<pollfd, 2> Sources = {
          {{STDIN_FILENO, POLLIN, 0},
           {Running ? Running->descriptor() : -1, POLLIN, 0}}};
      poll(Sources.data(), Sources.size(), /*timeout=*/-1);
      if (Sources[0].revents != 0) {
        Exiting = !Editor.receive();
        while (std::optional<Object> Message = Editor.next())
          handle(Value(std::move(*Message)));
      } else if (Sources[1].revents != 0 && !Running->readSome()) {
        finishCheck(std::exchange(Running, {})->finish());
      }
    }
    return ShutDown;
  }

private:
  [[nodiscard]] std::string uriOf(const std::string &File) const override {
    const auto Open = Documents.find(File);
    return Open == Documents.end() ? "file://" + percentEncoded(File)
                                   : Open->second.Uri;
  }

  [[nodiscard]] std::string textOf(const std::string &File) const override {
    const auto Open = Documents.find(File);
    return Open == Documents.end() ? sourceText(File) : Open->second.Text;
  }

  void handle(const Value &Message) {
    const std::optional<StringRef> Method =
        member(Message, {"method"}).getAsString();
    const Value &Id = member(Message, {"id"});
    const Value &Parameters = member(Message, {"params"});
    if (Method && Id.kind() != Value::Null)
      answer(*Method, Id, Parameters);
    else if (Method == "exit")
      Exiting = true;
    else if (Method && Initialised)
      take(*Method, Parameters);
  }

  void answer(StringRef Method, const Value &Id, const Value &Parameters) {
    if (Method == "initialize") {
      Initialised = true;
      reply(Id, Object{{"capabilities", capabilities()},
                       {"serverInfo", Object{{"name", "cuda-tidy"},
                                             {"version", CUDA_TIDY_VERSION}}}});
    } else if (!Initialised) {
      refuse(Id, Failure::NotInitialised, "send 'initialize' first");
    } else if (ShutDown) {
      refuse(Id, Failure::InvalidRequest, "the server has been shut down");
    } else if (Method == "shutdown") {
      invalidate();
      ShutDown = true;
      reply(Id, nullptr);
    } else if (Method == "textDocument/codeAction") {
      reply(Id, actionsFor(Parameters));
    } else if (Method == "workspace/executeCommand") {
      execute(Id, Parameters);
    } else if (Method != "textDocument/hover") {
      refuse(Id, Failure::NoSuchMethod, "no such method: " + Method);
    } else if (const auto Open = Documents.find(fileIn(Parameters));
               Open != Documents.end()) {
      Open->second.Hovers.push_back(
          {Id, lineOf(member(Parameters, {"position"}))});
      answerHovers(Open->first, Open->second);
    } else {
      reply(Id, nullptr);
    }
  }

  void execute(const Value &Id, const Value &Parameters) const {
    const Finding *Meant = nullptr;
    for (const Document &Open : make_second_range(Documents))
      for (const Finding &F : Open.Result.Findings)
        if (member(Parameters, {"arguments"}) == Value(Array{exhibitKey(F)}))
          Meant = &F;
    Expected<Object> Written =
        Meant ? writeExhibit(
                    member(Parameters, {"command"}).getAsString().value_or(""),
                    *Meant)
              : createStringError("that finding is gone");
    if (!Written) {
      refuse(Id, Failure::InvalidRequest, toString(Written.takeError()));
      return;
    }
    reply(Id, Object(*Written));
    ask("window/showDocument", std::move(*Written));
  }

  void take(StringRef Method, const Value &Parameters) {
    const std::string File = fileIn(Parameters);
    const Value &About = member(Parameters, {"textDocument"});
    if (Method == "$/cancelRequest") {
      cancel(member(Parameters, {"id"}));
    } else if (Method == "textDocument/didOpen" && !File.empty()) {
      Documents[File].Uri = *member(About, {"uri"}).getAsString();
      edit(File, member(About, {"version"}), member(About, {"text"}));
    } else if (Method == "textDocument/didChange" && Documents.contains(File)) {
      const Array *Changes =
          member(Parameters, {"contentChanges"}).getAsArray();
      if (Changes && !Changes->empty())
        edit(File, member(About, {"version"}),
             member(Changes->back(), {"text"}));
    } else if (Method == "textDocument/didClose" && Documents.contains(File)) {
      invalidate();
      replaceResult(File, {});
      Documents.erase(File);
    } else if (Method == "textDocument/didSave" ||
               Method == "workspace/didChangeWatchedFiles") {
      invalidate();
    }
  }

  void edit(const std::string &File, const Value &Version, const Value &Text) {
    Document &Edited = Documents[File];
    Edited.Text = Text.getAsString().value_or("");
    Edited.Version = Version.getAsInteger().value_or(0);
    Edited.Touched = ++Edits;
    invalidate();
  }

  /// Any file may include or call any other. For those that do not, the cache
  /// has the answer.
  void invalidate() {
    Running.reset();
    for (Document &Open : make_second_range(Documents)) {
      Open.Stale = true;
      Open.HasRows = false;
      for (const Hover &Late : std::exchange(Open.Hovers, {}))
        refuse(Late.Id, Failure::ContentModified, "the text has changed");
    }
  }

  void cancel(const Value &Id) {
    for (Document &Open : make_second_range(Documents))
      if (std::erase_if(Open.Hovers,
                        [&](const Hover &H) { return H.Id == Id; }) > 0)
        refuse(Id, Failure::Cancelled, "cancelled");
  }

  void startCheck() {
    while (!Running && !ShutDown) {
      auto Urgency = [](const Document &D) {
        return std::pair(D.Stale || !D.Hovers.empty(), D.Touched);
      };
      const auto Next = std::ranges::max_element(
          Documents, {}, [&](const auto &D) { return Urgency(D.second); });
      if (Next == Documents.end() || !Urgency(Next->second).first)
        return;
      Checking = Next->first;
      WithRows = !Next->second.Stale;
      auto Started = Worker::start([&] {
        for (const auto &[File, Open] : Documents)
          setUnsavedText(File, Open.Text);
        return encode(Check(Checking, WithRows));
      });
      if (Started)
        Running = std::move(*Started);
      else
        finishCheck(Started.takeError());
    }
  }

  void finishCheck(Expected<std::string> Bytes) {
    UnitResult Result = resultFrom(std::move(Bytes), Checking);
    Document &Open = Documents.at(Checking);
    if (WithRows) {
      Open.HasRows = true;
      Open.Result.Rows = std::move(Result.Rows);
      answerHovers(Checking, Open);
    } else {
      Open.Stale = false;
      replaceResult(Checking, std::move(Result));
    }
  }

  static void answerHovers(const std::string &File, Document &Open) {
    if (Open.HasRows)
      for (const Hover &Asked : std::exchange(Open.Hovers, {}))
        reply(Asked.Id, hover(Open.Result.Rows, File, Asked.Line));
  }

  void replaceResult(const std::string &File, UnitResult New) {
    UnitResult &Kept = Documents.at(File).Result;
    std::set<std::string> Affected = {File};
    for (const Finding &F : concat<Finding>(Kept.Findings, New.Findings))
      Affected.insert(F.At.File);
    Kept = std::move(New);
    for (const std::string &Changed : Affected)
      publish(Changed);
  }

  /// Those in \p File, from the check of whichever document. An open file's
  /// lines may have moved since a stale check.
  [[nodiscard]] std::vector<const Finding *>
  findingsIn(const std::string &File) const {
    std::map<std::tuple<unsigned, unsigned, StringRef, StringRef>,
             const Finding *>
        Found;
    for (const auto &[Checked, Open] : Documents)
      if (!Open.Stale || !Documents.contains(File) || Checked == File)
        for (const Finding &F : Open.Result.Findings)
          if (F.At.File == File)
            Found.try_emplace({F.At.Line, F.At.Column, F.Rule, F.Kernel}, &F);
    const auto Values = make_second_range(Found);
    return {Values.begin(), Values.end()};
  }

  void publish(const std::string &File) const {
    Array Diagnostics;
    for (const Finding *F : findingsIn(File))
      Diagnostics.push_back(diagnostic(*F, *this));
    Object Parameters{{"uri", uriOf(File)}};
    if (const auto Open = Documents.find(File); Open != Documents.end()) {
      Parameters["version"] = Open->second.Version;
      if (!Open->second.Result.Problems.empty())
        Diagnostics.push_back(notFullyChecked(Open->second.Result.Problems));
      for (const ReportedGap &Gap : Open->second.Result.Gaps)
        if (Gap.At.File == File)
          Diagnostics.push_back(hint(Gap));
    }
    Parameters["diagnostics"] = std::move(Diagnostics);
    notify("textDocument/publishDiagnostics", std::move(Parameters));
  }

  [[nodiscard]] Array actionsFor(const Value &Parameters) const {
    const auto Open = Documents.find(fileIn(Parameters));
    Array Actions;
    if (Open == Documents.end() || Open->second.Stale)
      return Actions;
    for (const Finding *F : findingsIn(Open->first))
      if (lineOf(member(Parameters, {"range", "start"})) <= F->At.Line &&
          F->At.Line <= lineOf(member(Parameters, {"range", "end"})))
        append_range(Actions, codeActions(*F, *this));
    return Actions;
  }

  CheckFile Check;
  Connection Editor;
  std::map<std::string, Document> Documents; ///< By real path.
  std::unique_ptr<Worker> Running;
  std::string Checking; ///< What `Running` checks.
  bool WithRows = false;
  uint64_t Edits = 0;
  bool Initialised = false, ShutDown = false, Exiting = false;
};

} // namespace

bool serve(CheckFile Check) { return Server(Check).run(); }

} // namespace cudatidy::lsp
