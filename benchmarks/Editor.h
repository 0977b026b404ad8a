// Plays an editor's part against a language server, for the benchmark and the
// tests.
#pragma once

#include "Measure.h"

#include "llvm/Support/JSON.h"

#include <cstdio>
#include <sys/types.h>

namespace cudatidy::benchmark {

class Editor {
public:
  /// Starts and initialises the server.
  explicit Editor(const Command &Server);
  Editor(const Editor &) = delete;
  Editor &operator=(const Editor &) = delete;
  ~Editor();

  /// Opens \p File with \p Text, or changes it to that.
  void type(const std::string &File, llvm::StringRef Text);
  /// Waits for the diagnostics of the latest text of \p File.
  llvm::json::Array diagnostics(const std::string &File);

  /// Returns the whole response; an empty one if the server has ended.
  llvm::json::Object ask(llvm::StringRef Method, llvm::json::Value Parameters);
  void tell(llvm::StringRef Method, llvm::json::Value Parameters);
  void sendRaw(llvm::StringRef Body);
  llvm::json::Object receive();

  [[nodiscard]] pid_t server() const { return Process; }
  [[nodiscard]] double residentMebibytes() const;
  static std::string uriOf(llvm::StringRef File);

private:
  pid_t Process = 0;
  std::FILE *Channel = nullptr;
  std::map<std::string, int64_t> Versions;
  int64_t Requests = 0;
};

} // namespace cudatidy::benchmark
