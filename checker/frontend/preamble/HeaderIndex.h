// Which files a preamble holds, and how they bear on each other.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <memory>
#include <optional>

namespace cudatidy {

class Session;

/// Reads its tables in place, from an entry of the cache. Files are numbered.
class HeaderIndex {
public:
  static constexpr size_t Parts = 6;
  using Tables = std::array<std::string, Parts>;

  /// Two numbers. Tables of them are sorted.
  struct Row {
    uint32_t Key, Value;
    auto operator<=>(const Row &) const = default;
  };

  /// Watches \p S, which has begun. The result gives the tables at its end.
  static std::function<Tables()> record(Session &S);

  HeaderIndex() = default;
  explicit HeaderIndex(llvm::ArrayRef<llvm::StringRef> Stored);

  /// By number. A file that is reached by two paths has both, with a line break
  /// between them.
  [[nodiscard]] std::vector<llvm::StringRef> paths() const;
  /// The names that were looked for along the include path.
  [[nodiscard]] std::vector<llvm::StringRef> sought() const;

  /// The file whose text starts at this offset among the preamble's locations.
  [[nodiscard]] std::optional<uint32_t> fileAt(uint32_t Offset) const;
  /// These give files as their rows' values.
  [[nodiscard]] llvm::ArrayRef<Row> includedBy(uint32_t File) const;
  [[nodiscard]] llvm::ArrayRef<Row> mentioning(llvm::StringRef Name) const;
  /// The files that define a macro which \p File tests or expands. The value is
  /// twice the file, plus one if it came before \p File.
  [[nodiscard]] llvm::ArrayRef<Row> configuring(uint32_t File) const;

private:
  llvm::StringRef Paths, Sought, Starts, Includes, Mentions, Orders;
};

/// Whether a system header may pass \p Macro to another that does not include
/// it. The C and C++ libraries and the toolkit do so, with reserved names, and
/// mean the same in any order.
inline bool isLibrarysOwn(llvm::StringRef Macro) {
  return Macro.starts_with("_");
}

} // namespace cudatidy
