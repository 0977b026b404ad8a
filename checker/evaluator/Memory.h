// What objects hold. There is one memory for all paths: a store under a
// condition leaves a choice between the new value and the old.
#pragma once

#include "trace/HostRun.h"

#include "llvm/ADT/SetVector.h"

namespace cudatidy {

class Memory {
public:
  /// Everything that was stored to a thread's own array at unknown indices.
  static constexpr int64_t BlendCell = -1;
  /// The last store of the host at an unknown index.
  static constexpr int64_t IndexedCell = -2;

  /// One step of the journal. Without an offset, the object's `Elsewhere` and
  /// `Version` changed.
  struct Change {
    Object *Target = nullptr;
    std::optional<int64_t> Offset;
    std::optional<Cell> Old;
    Contents::Rest OldRest = Contents::Rest::Unknown;
    int64_t OldVersion = 0;
  };

  /// What every element of an array holds, in terms of its index.
  struct Formula {
    Term Index, Value;
    Scalar Type;
  };

  /// A store of the host at an offset that is not a constant.
  struct IndexedStore {
    const Object *Target = nullptr;
    Term Offset, Condition;
    Cell Stored;
    size_t JournalSize = 0;
  };

  explicit Memory(HostRun &Run) : Run(Run), Pool(Run.Terms) {}

  /// An object that outlives every loop being evaluated.
  Object &lasting(Space Where, Term Size = {});
  /// An object that comes to be now, under \p Guard, with undefined contents.
  Object &fresh(Space Where, Term Size, Term Guard);
  [[nodiscard]] unsigned nextSerial() const { return Serials + 1; }

  /// A value of \p Type that nothing is known of.
  Term unknown(Scalar Type);
  /// A value of \p Type that depends only on \p Seed, an unmodelled operation.
  Term derived(Term Seed, Scalar Type);
  /// A value of \p Type that \p Sources feed in a way that is not tracked.
  Term untracked(llvm::ArrayRef<Term> Sources, Scalar Type);
  /// The object behind a pointer that is only known as the number \p Pointer.
  Object &behind(Term Pointer);

  /// \p Array, if given, is what an unknown offset stays within.
  Term read(Object &From, Term Offset, Scalar Type, const MemberArray &Array);
  void write(Object &To, Term Offset, Cell Stored, Term Condition,
             const MemberArray &Array);
  /// Forgets \p Bytes bytes at \p Offset, or everything if either is unknown.
  void forget(Object &Target, Term Offset = {}, Term Bytes = {});
  /// Forgets \p Global, which code out of sight may change. A number that the
  /// program had put there most likely stays, so it cannot be chosen freely.
  void expose(Object &Global);
  /// Like `forget`, with whatever those bytes point to. All of it escapes.
  void forgetReachable(Object &Target, Term Offset = {}, Term Bytes = {});
  /// The pointers in \p Bytes bytes at \p Offset, or in all of \p Holder if
  /// either is unknown.
  static llvm::SmallVector<Term, 4>
  pointersIn(const Object &Holder, Term Offset = {}, Term Bytes = {});
  /// Whether a pointer to memory of the GPU has been forgotten since the
  /// journal was that long.
  [[nodiscard]] bool lostBufferSince(size_t JournalSize) const;
  /// Marks what \p Value points to, and all beyond, as escaped.
  void escape(Term Value);
  /// Copies the cells that are known, and forgets the rest of the destination.
  void copy(Term To, Term From, Term Bytes, Term Condition);

  /// Sets or, with no value, drops a cell as it stands.
  void set(Object &Target, int64_t Offset, std::optional<Cell> Value);
  /// Makes the bytes outside the cells of \p Target unknown.
  void renew(Object &Target);

  // Formulas.cpp
  /// The formula of \p Target, if the round of \p L that began at \p
  /// JournalSize stores one element of it, and the rounds together store them
  /// all.
  std::optional<Formula> filledBy(const Loop &L, const Object &Target,
                                  size_t JournalSize) const;
  /// It holds until any more of \p Target is forgotten.
  void describe(const Object &Target, const Formula &Elements) {
    Formulas[Target.Held.Version] = Elements;
  }
  /// The objects whose formulas the running kernel has used.
  llvm::SmallSetVector<Object *, 2> Described;

  [[nodiscard]] llvm::ArrayRef<Change> journal() const { return Journal; }
  void rollBack(size_t JournalSize);
  /// Makes the changes since then final: no loop sees them or undoes them.
  void commit(size_t JournalSize) { Journal.resize(JournalSize); }

  unsigned KernelRun = 0; ///< Numbers the kernel being run; 0 on the host.
  /// The iterations of the loops that the kernel is in.
  llvm::SmallVector<Term, 4> DeviceLoops;

private:
  [[nodiscard]] bool isForeign(const Object &Target) const {
    return KernelRun != 0 && Target.Where != Space::Local;
  }
  Term readCell(Object &From, int64_t Offset, Scalar Type);
  Term readTable(Object &From, Term Offset, Scalar Type,
                 const MemberArray &Array);
  Term readUnseen(Object &From, Term Offset, Scalar Type);
  Term readFormula(Object &From, Term Offset, Scalar Type);
  void copyFormula(const Target &To, const Target &From, Term Bytes);
  Term reinterpreted(const Cell &Held, Scalar Type);
  Term remembered(Term Key, Scalar Type);
  void splitAround(Object &Target, int64_t Offset, unsigned Bytes);
  void writeCell(Object &To, int64_t Offset, Cell Stored, Term Condition);
  void writeIndexed(Object &To, Term Offset, Cell Stored, Term Condition,
                    const MemberArray &Array);
  void dropCells(Object &Target, int64_t Begin, int64_t End);
  void blend(Object &Target, Term Value, Term Condition);

  HostRun &Run;
  TermPool &Pool;
  std::vector<Change> Journal;
  llvm::DenseMap<std::pair<Term, unsigned>, Term> Remembered;
  llvm::DenseMap<int64_t, Formula> Formulas; ///< By version.
  std::vector<IndexedStore> IndexedStores;
  unsigned Serials = 0;
  int64_t Versions = 0;
};

} // namespace cudatidy
