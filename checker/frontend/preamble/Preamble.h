// Precompiled headers, kept in the cache folder.
#pragma once

#include "frontend/CacheFolder.h"
#include "frontend/Session.h"

#include "clang/Serialization/ASTWriter.h"

namespace cudatidy {

/// One layer of them. The base holds the prelude, a second layer holds system
/// headers, and a third what one file includes at its top.
struct Preamble : std::enable_shared_from_this<Preamble> {
  enum class Found : uint8_t { Nothing, Stale, Current };

  /// Its entry in the cache, given all that it is made from.
  [[nodiscard]] std::string keyOf(std::vector<std::string> Inputs) const;
  /// Reads an entry that has \p NoteCount notes.
  Found load(const CacheFolder &Cache, llvm::StringRef Key, size_t NoteCount);
  /// Keeps what \p S has made.
  static void store(const CacheFolder &Cache, llvm::StringRef Key,
                    const Session &S, llvm::StringRef Ast,
                    llvm::ArrayRef<std::string> Notes);

  /// Makes \p S, which has not begun, start from these headers.
  void attachAstTo(Session &S) const;
  /// This layer in \p S, which has begun.
  [[nodiscard]] clang::serialization::ModuleFile &loadedIn(Session &S) const;

  std::shared_ptr<const Preamble> Below;
  /// Of the text that was precompiled, which exists only in memory.
  std::string SourcePath, Source;
  /// Empty if the headers have an error when they are parsed by themselves.
  llvm::StringRef Ast;
  llvm::ArrayRef<llvm::StringRef> Notes; ///< What else its maker kept.
  ArchMacros Macros;
  Dependencies Reads;
  CacheEntry Entry;
};

/// Writes \p Made at the end of the parse.
class PreambleWriter : public clang::PCHGenerator {
public:
  PreambleWriter(Session &S, const Preamble &Made);

  void HandleTranslationUnit(clang::ASTContext &Context) override;
  void
  HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl *Queued) override;
  /// Asked only in a host pass.
  bool shouldSkipFunctionBody(clang::Decl *D) override;

  /// Empty if there was an error.
  [[nodiscard]] llvm::StringRef ast() const;
  using PCHGenerator::getWriter;

private:
  Session &S;
};

/// What to add to a location of the parse that wrote \p Layer.
clang::SourceLocation::UIntTy
locationShiftOf(const clang::serialization::ModuleFile &Layer);

std::string serialize(const ArchDependence &Dependence);
ArchDependence deserializeDependence(llvm::StringRef Text);

} // namespace cudatidy
