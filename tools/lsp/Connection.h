// JSON-RPC over standard input and output. LLVM's transport blocks in its read,
// so it could not wait for a check and for the editor at once.
#pragma once

#include "llvm/Support/JSON.h"

namespace cudatidy::lsp {

enum class Failure {
  Unparsable = -32700,
  InvalidRequest = -32600,
  NoSuchMethod = -32601,
  NotInitialised = -32002,
  Cancelled = -32800,
  ContentModified = -32801,
};

class Connection {
public:
  /// Reads what standard input holds. Returns false at its end.
  bool receive();
  /// The next whole message that has been received, if any.
  std::optional<llvm::json::Object> next();

private:
  std::string Input;
};

void notify(llvm::StringRef Method, llvm::json::Value Parameters);
/// Sends a request whose answer does not matter.
void ask(llvm::StringRef Method, llvm::json::Value Parameters);
void reply(llvm::json::Value Id, llvm::json::Value Result);
void refuse(llvm::json::Value Id, Failure Code, const llvm::Twine &Why);

/// What lies under \p Keys, one inside the other; null if nothing does.
const llvm::json::Value &member(const llvm::json::Value &In,
                                llvm::ArrayRef<llvm::StringRef> Keys);

} // namespace cudatidy::lsp
