#include "evaluator/Memory.h"

#include "trace/Opaque.h"

namespace cudatidy {
namespace {

using Rest = Contents::Rest;

/// An array of at most this many known values can be read at any index.
constexpr int64_t LargestTable = 32;
/// An array of at most this many integers can be written at any index.
constexpr int64_t LargestWritableTable = 8;
/// As many as fit in a kernel's parameters.
constexpr size_t MostCopiedCells = 1024;

/// The bytes that an unknown index stays within, if those are known.
std::optional<std::pair<int64_t, int64_t>> spanOf(const Object &Target,
                                                  const MemberArray &Array) {
  if (Array.Start && Array.Start.constant())
    return std::pair(Array.Start.value(), Array.Start.value() + Array.Bytes);
  if (Target.Size && Target.Size.constant())
    return std::pair(int64_t{0}, Target.Size.value());
  return std::nullopt;
}

/// The offsets in \p Span that \p Offset can take, if there are few.
llvm::SmallVector<int64_t, 8> slotsOf(std::pair<int64_t, int64_t> Span,
                                      Term Offset, int64_t Most) {
  const int64_t Start = Linear(Offset).Constant;
  const int64_t Stride = (Offset - Start).divisor();
  llvm::SmallVector<int64_t, 8> Slots;
  if (Stride > 0 && (Span.second - Span.first) / Stride <= Most)
    for (int64_t At = Span.first + llvm::mod(Start - Span.first, Stride);
         At < Span.second; At += Stride)
      Slots.push_back(At);
  return Slots;
}

/// The first cell that holds any byte from \p Offset on.
auto firstOverlap(std::map<int64_t, Cell> &Cells, int64_t Offset) {
  auto At = Cells.lower_bound(Offset);
  if (At != Cells.begin() && std::prev(At)->first >= 0 &&
      std::prev(At)->first + std::prev(At)->second.Type.Bytes > Offset)
    --At;
  return At;
}

/// The integer that integer cells of other sizes make at \p Offset, as in a
/// union; null unless they cover it.
Term joinCells(std::map<int64_t, Cell> &Cells, int64_t Offset, Scalar Type) {
  Term Sum;
  const int64_t End = Offset + Type.Bytes;
  int64_t Next = Offset;
  for (auto At = firstOverlap(Cells, Offset); Next < End; ++At) {
    if (At == Cells.end() || At->first > Next || !Type.isInteger() ||
        Type.Bytes > sizeof(int64_t) || !At->second.Type.isInteger() ||
        At->second.Value.has(OnData | OnInexact))
      return {};
    const int64_t Stop = std::min(End, At->first + At->second.Type.Bytes);
    const Term Part =
        shiftLeft(bitsOf(At->second.Value, (Next - At->first) * CHAR_BIT,
                         (Stop - Next) * CHAR_BIT, /*Signed=*/false),
                  At->second.Value.pool().constant((Next - Offset) * CHAR_BIT));
    Sum = Sum ? Sum + Part : Part;
    Next = Stop;
  }
  return wrap(Sum, Type.Bytes * CHAR_BIT, Type.Kind == Scalar::Signed);
}

void noteKeeper(Term Pointer, const Object &Holder, Term Offset) {
  for (const Target &T : targetsOf(Pointer)) {
    Object *Kept = T.Pointee;
    if (!Kept || Kept->Serial == 0)
      continue;
    if (!Kept->Keeper || Holder.FrameDepth < Kept->Keeper->FrameDepth)
      std::tie(Kept->Keeper, Kept->KeptAt, Kept->KeptTwice) =
          std::tuple(&Holder, Offset, false);
    else if (Holder.FrameDepth == Kept->Keeper->FrameDepth && Holder.Decl)
      Kept->KeptTwice |= &Holder != Kept->Keeper || Offset != Kept->KeptAt;
  }
}

bool isKnownPart(Term Offset, Term Bytes) {
  return Offset && Bytes && Offset.constant() >= 0 && Bytes.constant() >= 0;
}

bool isClassTable(const Cell &Stored) {
  const Symbol *Var = Stored.Value.symbol();
  return Var && Var->Pointee && Var->Pointee->Where == Space::Code &&
         llvm::isa<clang::CXXRecordDecl>(Var->Pointee->Decl);
}

} // namespace

Object &Memory::lasting(Space Where, Term Size) {
  Object &Made = Run.Objects.emplace_back();
  const bool Known = Where != Space::Unknown && Where != Space::Unset;
  // Objects are taken to be well aligned: only an offset shows a fault.
  Made.Address =
      Pool.variable({.Kind = Role::Address,
                     .Values = {Known ? int64_t{1} << 32 : 0, int64_t{1} << 62},
                     .Divisor = Known ? AllocationAlignment : 1,
                     .Traits = Known ? uint8_t{0} : uint8_t{OnInput},
                     .Pointee = &Made});
  Made.Where = Where;
  Made.Size = Size;
  Made.Birth = Pool.truth(true);
  Made.Held.Version = ++Versions;
  Made.Watched = Where != Space::Unknown && !Made.isPageable();
  return Made;
}

Object &Memory::fresh(Space Where, Term Size, Term Guard) {
  Object &Made = lasting(Where, Size);
  Made.Birth = Guard;
  Made.Serial = ++Serials;
  Made.Held.Elsewhere = Rest::Undefined;
  return Made;
}

Term Memory::unknown(Scalar Type) {
  if (Type.Kind == Scalar::Pointer) {
    Object &Pointee = lasting(Space::Unknown);
    Pointee.Indirect = KernelRun != 0;
    return Pointee.Address;
  }
  if (KernelRun != 0) {
    llvm::SmallVector<Term, 4> Key = {Pool.constant(++Versions)};
    Key.append(DeviceLoops);
    return untracked(Key, Type);
  }
  const Term Value = Pool.input(Type.range());
  return Type.Kind == Scalar::Float ? applied("unknown", Value) : Value;
}

Term Memory::untracked(llvm::ArrayRef<Term> Sources, Scalar Type) {
  if (KernelRun == 0 || Sources.empty() || Type.Kind == Scalar::Pointer)
    return unknown(Type);
  return Pool.make(Op::Untracked, Sources, 0, Type.range());
}

Term Memory::remembered(Term Key, Scalar Type) {
  Term &Known = Remembered[{Key, Type.Kind + (Type.Bytes * 8)}];
  if (!Known && Type.Kind == Scalar::Pointer) {
    Object &Pointee = lasting(Space::Unknown);
    Pointee.Indirect = Key.has(Varying);
    Known = Pointee.Address;
  } else if (!Known) {
    Known = isApplied("content", Key) ? Pool.input(Type.range())
                                      : Pool.result(Type.range());
  }
  return Known;
}

Term Memory::derived(Term Seed, Scalar Type) {
  if (Type.Kind == Scalar::Float)
    return Seed;
  if (Type.Kind == Scalar::Pointer || !Seed.has(Varying))
    return remembered(Seed, Type);
  return Pool.make(Op::Sample, Seed, 0, Type.range());
}

Object &Memory::behind(Term Pointer) {
  return *remembered(Pointer, Scalar::pointer()).symbol()->Pointee;
}

Term Memory::reinterpreted(const Cell &Held, Scalar Type) {
  if (Held.Type == Type)
    return Held.Value;
  if ((Held.Type.Kind == Scalar::Float) != (Type.Kind == Scalar::Float))
    return derived(applied("bits", Held.Value), Type);
  return wrap(Held.Value, Type.Bytes * 8, Type.Kind == Scalar::Signed);
}

Term Memory::read(Object &From, Term Offset, Scalar Type,
                  const MemberArray &Array) {
  if (Offset.constant() >= 0)
    return readCell(From, Offset.value(), Type);
  const auto Last = From.Held.Cells.find(IndexedCell);
  if (Last != From.Held.Cells.end() && Last->second.At == Offset &&
      Last->second.Type == Type)
    return Last->second.Value;
  if (const Term Entry = readTable(From, Offset, Type, Array))
    return Entry;
  if (From.Where != Space::Local)
    return readUnseen(From, Offset, Type);

  llvm::SmallVector<Term, 8> Sources = {Offset};
  for (const auto &[At, Held] : From.Held.Cells)
    if (Sources.size() <= LargestTable)
      Sources.push_back(Held.Value);
  if (Sources.size() == 1)
    return readUnseen(From, Offset, Type);
  return Type.Kind == Scalar::Float ? applied("element", Sources)
                                    : untracked(Sources, Type);
}

Term Memory::readCell(Object &From, int64_t Offset, Scalar Type) {
  std::map<int64_t, Cell> &Cells = From.Held.Cells;
  llvm::SmallVector<Term, 4> Pieces;
  for (auto At = firstOverlap(Cells, Offset);
       At != Cells.end() && At->first < Offset + Type.Bytes; ++At) {
    if (At->first == Offset && At->second.Type.Bytes == Type.Bytes)
      return reinterpreted(At->second, Type);
    Pieces.append({At->second.Value, Pool.constant(At->first - Offset)});
  }
  if (!Pieces.empty()) {
    const Term Joined = joinCells(Cells, Offset, Type);
    return Joined ? Joined : derived(applied("pieces", Pieces), Type);
  }
  const Term Value = readUnseen(From, Pool.constant(Offset), Type);
  // Keep it, so that it survives when other bytes are forgotten.
  if (KernelRun == 0)
    Cells[Offset] = {Value, Type};
  return Value;
}

Term Memory::readTable(Object &From, Term Offset, Scalar Type,
                       const MemberArray &Array) {
  const auto Span = spanOf(From, Array);
  if (!Span || From.Held.Cells.empty() || Type.Kind == Scalar::Float)
    return {};
  Term Result;
  for (const int64_t Slot : slotsOf(*Span, Offset, LargestTable)) {
    const auto Held = From.Held.Cells.find(Slot);
    if (Held == From.Held.Cells.end() ||
        Held->second.Type.Bytes != Type.Bytes) {
      if (From.Held.Elsewhere == Rest::Undefined)
        continue;
      return {};
    }
    const Term Value = reinterpreted(Held->second, Type);
    // Unknown numbers in a buffer are data, and not sizes.
    if (isForeign(From) && Type.isInteger() && Value.has(OnInput))
      return {};
    Result = Result ? select(equal(Offset, Slot), Value, Result) : Value;
  }
  return Result;
}

Term Memory::readUnseen(Object &From, Term Offset, Scalar Type) {
  const Contents &Held = From.Held;
  if (const Term Element = readFormula(From, Offset, Type))
    return Element;
  if (const auto Blend = Held.Cells.find(BlendCell); Blend != Held.Cells.end())
    return Type.Kind == Scalar::Float
               ? applied("element", {Offset, Blend->second.Value})
               : untracked({Offset, Blend->second.Value}, Type);
  if (Held.Elsewhere == Rest::Zero && (Offset.constant() || Held.Cells.empty()))
    return Type.Kind == Scalar::Float ? floatConstant(Pool, 0)
                                      : Pool.constant(0);
  if (Held.Elsewhere == Rest::Undefined && Type.Kind == Scalar::Pointer &&
      From.Where == Space::Stack && Offset.constant()) {
    Object &Nothing = lasting(Space::Unset);
    Nothing.Name = From.Name;
    Nothing.Origin = From.Origin;
    return Nothing.Address;
  }
  if (Held.Elsewhere == Rest::Undefined && From.Where == Space::Local)
    return unknown(Type);

  const bool Changing = From.Where == Space::Shared || From.Indirect ||
                        (KernelRun != 0 && From.WrittenBy == KernelRun);
  if (KernelRun == 0 ||
      (!Changing && !Offset.has(Varying) && Type.Kind != Scalar::Float))
    return derived(applied("content", {Pool.constant(Held.Version), Offset}),
                   Type);
  llvm::SmallVector<Term, 4> Key = {Offset};
  if (Changing)
    Key.append(DeviceLoops);
  // Only a floating-point value has no bounds at all.
  const Range Values =
      Type.Kind == Scalar::Float
          ? Range{}
          : Type.range().meet({Range::Lowest + 1, Range::Highest});
  const Term Value = Pool.make(Op::Load, Key, Held.Version, Values);
  return Type.Kind == Scalar::Pointer ? remembered(Value, Type) : Value;
}

void Memory::write(Object &To, Term Offset, Cell Stored, Term Condition,
                   const MemberArray &Array) {
  Condition = relativeTo(Condition, To.Birth);
  if (Stored.Type.Kind == Scalar::Pointer && KernelRun == 0)
    noteKeeper(Stored.Value, To, Offset);
  if (isForeign(To)) {
    // Other threads write too, so what a kernel stores is not kept.
    if (Offset.constant() >= 0)
      dropCells(To, Offset.value(), Offset.value() + Stored.Type.Bytes);
    else if (const auto Span = spanOf(To, Array))
      dropCells(To, Span->first, Span->second);
    else
      dropCells(To, 0, Range::Highest);
    if (Stored.Type.Kind == Scalar::Pointer)
      escape(Stored.Value);
    To.Held.Elsewhere = Rest::Unknown;
    To.Held.Version = ++Versions;
    To.WrittenBy = KernelRun;
    // Whichever thread builds an object, it is then the device's.
    if (Offset.constant() >= 0 && isClassTable(Stored))
      set(To, Offset.value(), Stored);
  } else if (Offset.constant() >= 0) {
    writeCell(To, Offset.value(), Stored, Condition);
  } else {
    writeIndexed(To, Offset, Stored, Condition, Array);
  }
}

/// Cuts a wider integer cell that holds these bytes into pieces of their size.
void Memory::splitAround(Object &Target, int64_t Offset, unsigned Bytes) {
  const auto Holder = firstOverlap(Target.Held.Cells, Offset);
  if (Holder == Target.Held.Cells.end())
    return;
  const auto [Start, Whole] = *Holder;
  if (Start > Offset || (Offset - Start) % Bytes != 0 ||
      Whole.Type.Bytes <= Bytes || Whole.Type.Bytes > sizeof(int64_t) ||
      !Whole.Type.isInteger() || Whole.Value.has(OnData | OnInexact))
    return;
  for (unsigned At = 0; At < Whole.Type.Bytes; At += Bytes)
    set(Target, Start + At,
        Cell{bitsOf(Whole.Value, At * CHAR_BIT, Bytes * CHAR_BIT,
                    /*Signed=*/false),
             {Scalar::Unsigned, Bytes}});
}

void Memory::writeCell(Object &To, int64_t Offset, Cell Stored,
                       Term Condition) {
  std::map<int64_t, Cell> &Cells = To.Held.Cells;
  if (Stored.Type.isInteger())
    splitAround(To, Offset, Stored.Type.Bytes);
  const auto Old = Cells.find(Offset);
  const bool Exact =
      Old != Cells.end() && Old->second.Type.Bytes == Stored.Type.Bytes;
  if (!Condition.isTrue() && (Exact || To.Held.Elsewhere != Rest::Undefined))
    Stored.Value =
        select(Condition, Stored.Value, readCell(To, Offset, Stored.Type));
  if (!Exact) {
    const auto Overlap = firstOverlap(Cells, Offset);
    if (Overlap != Cells.end() && Overlap->first < Offset + Stored.Type.Bytes &&
        (Overlap->first != Offset ||
         Overlap->second.Type.Bytes != Stored.Type.Bytes))
      forget(To, Pool.constant(Offset), Pool.constant(Stored.Type.Bytes));
  }
  if (Cells.contains(IndexedCell))
    set(To, IndexedCell, std::nullopt);
  set(To, Offset, Stored);
}

void Memory::writeIndexed(Object &To, Term Offset, Cell Stored, Term Condition,
                          const MemberArray &Array) {
  const auto Span = spanOf(To, Array);
  if (KernelRun == 0 && Stored.Type.isInteger())
    IndexedStores.push_back({&To, Offset, Condition, Stored, Journal.size()});
  if (Span && To.Where == Space::Local && Stored.Type.isInteger() &&
      !Stored.Value.has(OnData | OnInexact) &&
      !To.Held.Cells.contains(BlendCell)) {
    const auto Slots = slotsOf(*Span, Offset, LargestWritableTable);
    for (const int64_t Slot : Slots) {
      const Term Old = readCell(To, Slot, Stored.Type);
      const Term Here = both(Condition, equal(Offset, Slot));
      writeCell(To, Slot, {select(Here, Stored.Value, Old), Stored.Type},
                Pool.truth(true));
    }
    if (!Slots.empty())
      return;
  }
  if (Span)
    forget(To, Pool.constant(Span->first),
           Pool.constant(Span->second - Span->first));
  else
    forget(To);
  if (Stored.Type.Kind == Scalar::Pointer)
    escape(Stored.Value);
  if (To.Where == Space::Local)
    blend(To, Stored.Value, Condition);
  else if (Stored.Type.Kind == Scalar::Pointer)
    set(To, IndexedCell, Cell{Stored.Value, Stored.Type, Offset});
}

void Memory::blend(Object &Target, Term Value, Term Condition) {
  const auto Old = Target.Held.Cells.find(BlendCell);
  const Term Before =
      Old == Target.Held.Cells.end() ? Pool.constant(0) : Old->second.Value;
  set(Target, BlendCell,
      Cell{select(Condition, applied("blend", {Before, Value}), Before),
           {Scalar::Float, 8}});
}

void Memory::dropCells(Object &Target, int64_t Begin, int64_t End) {
  std::map<int64_t, Cell> &Cells = Target.Held.Cells;
  for (auto At = firstOverlap(Cells, Begin);
       At != Cells.end() && At->first < End; At = firstOverlap(Cells, Begin)) {
    const auto [Offset, Held] = *At;
    set(Target, Offset, std::nullopt);
    if (Held.Type.Kind == Scalar::Pointer)
      escape(Held.Value);
    else if (Target.Where == Space::Local)
      blend(Target, Held.Value, Pool.truth(true));
  }
  if (Cells.contains(IndexedCell))
    set(Target, IndexedCell, std::nullopt);
}

void Memory::forget(Object &Target, Term Offset, Term Bytes) {
  if (isKnownPart(Offset, Bytes))
    dropCells(Target, Offset.value(), (Offset + Bytes).range().High);
  else
    dropCells(Target, 0, Range::Highest);
  if (Target.Where == Space::Local) {
    if (!Target.Held.Cells.contains(BlendCell))
      blend(Target, Pool.constant(0), Pool.truth(true));
    Target.Held.Elsewhere = Rest::Unknown;
    return;
  }
  renew(Target);
  if (KernelRun != 0)
    Target.WrittenBy = KernelRun;
}

void Memory::expose(Object &Global) {
  const std::map<int64_t, Cell> Before = Global.Held.Cells;
  forget(Global);
  for (const auto &[Offset, Held] : Before)
    if (const Symbol *Var = Held.Value.symbol();
        Offset >= 0 && Held.Type.isInteger() &&
        (!Var || Var->From == Source::Result))
      set(Global, Offset, Cell{Pool.result(Held.Type.range()), Held.Type});
}

void Memory::renew(Object &Target) {
  Journal.push_back({&Target, std::nullopt, std::nullopt, Target.Held.Elsewhere,
                     Target.Held.Version});
  Target.Held.Elsewhere = Rest::Unknown;
  Target.Held.Version = ++Versions;
}

llvm::SmallVector<Term, 4> Memory::pointersIn(const Object &Holder, Term Offset,
                                              Term Bytes) {
  const bool IsPart = isKnownPart(Offset, Bytes);
  llvm::SmallVector<Term, 4> Found;
  for (const auto &[At, Held] : Holder.Held.Cells) {
    const bool Outside =
        IsPart && At >= 0 &&
        (At < Offset.value() || At - Offset.value() >= Bytes.value());
    if (Held.Type.Kind == Scalar::Pointer && !Outside)
      Found.push_back(Held.Value);
  }
  return Found;
}

bool Memory::lostBufferSince(size_t JournalSize) const {
  return llvm::any_of(journal().drop_front(JournalSize), [](const Change &C) {
    return C.Old && C.Old->Type.Kind == Scalar::Pointer &&
           !C.Target->Held.Cells.contains(*C.Offset) &&
           llvm::any_of(targetsOf(C.Old->Value), [](const Target &T) {
             return T.Pointee && T.Pointee->Watched &&
                    T.Pointee->Where != Space::Code;
           });
  });
}

void Memory::forgetReachable(Object &Target, Term Offset, Term Bytes) {
  llvm::SmallVector<Object *, 4> Beyond;
  for (const Term Pointer : pointersIn(Target, Offset, Bytes))
    for (const cudatidy::Target &Next : targetsOf(Pointer))
      if (Next.Pointee && Next.Pointee->isPageable())
        Beyond.push_back(Next.Pointee);
  Target.Escaped = true;
  forget(Target, Offset, Bytes);
  if (Target.Where == Space::Local)
    blend(Target, unknown(Scalar::integer()), Pool.truth(true));
  for (Object *Next : Beyond)
    forgetReachable(*Next);
}

void Memory::escape(Term Value) {
  // What has escaped before may hold other pointers by now.
  llvm::SmallVector<Object *, 4> Open;
  for (const Target &T : targetsOf(Value))
    if (T.Pointee)
      Open.push_back(T.Pointee);
  while (!Open.empty()) {
    Object &Holder = *Open.pop_back_val();
    Holder.Escaped = true;
    for (const auto &[Offset, Held] : Holder.Held.Cells)
      if (Held.Type.Kind == Scalar::Pointer)
        for (const Target &T : targetsOf(Held.Value))
          if (T.Pointee && !std::exchange(T.Pointee->Escaped, true))
            Open.push_back(T.Pointee);
  }
}

void Memory::copy(Term To, Term From, Term Bytes, Term Condition) {
  llvm::SmallVector<std::pair<int64_t, Cell>, 8> Known;
  const llvm::SmallVector<Target, 2> Sources = targetsOf(From);
  if (Sources.size() == 1 && Sources[0].Pointee &&
      Sources[0].Offset.constant() >= 0 && Bytes.constant() >= 0) {
    const int64_t Start = Sources[0].Offset.value();
    const auto &Cells = Sources[0].Pointee->Held.Cells;
    for (auto At = Cells.lower_bound(Start);
         At != Cells.end() && Known.size() < MostCopiedCells &&
         At->first - Start + At->second.Type.Bytes <= Bytes.value();
         ++At)
      Known.emplace_back(At->first - Start, At->second);
  }
  const llvm::SmallVector<Target, 2> Destinations = targetsOf(To);
  for (const Target &T : Destinations) {
    if (!T.Pointee)
      continue;
    // A fresh copy of a table has gaps only where the table does.
    const bool Untouched =
        T.Pointee->Held.Cells.empty() &&
        (T.Pointee->Held.Elsewhere == Rest::Undefined
             ? !Known.empty()
             : KernelRun == 0 && T.Pointee->Where == Space::Local);
    if (Untouched)
      renew(*T.Pointee);
    else
      forget(*T.Pointee, T.Offset, Bytes);
    if (Destinations.size() == 1 && Sources.size() == 1 && KernelRun == 0 &&
        relativeTo(Condition, T.Pointee->Birth).isTrue())
      copyFormula(T, Sources[0], Bytes);
    if (Destinations.size() == 1 && T.Offset.constant())
      for (const auto &[Offset, Held] : Known)
        write(*T.Pointee, T.Offset + Offset, Held, Condition, {});
  }
}

void Memory::set(Object &Target, int64_t Offset, std::optional<Cell> Value) {
  std::map<int64_t, Cell> &Cells = Target.Held.Cells;
  const auto Old = Cells.find(Offset);
  Journal.push_back(
      {&Target, Offset,
       Old == Cells.end() ? std::nullopt : std::optional(Old->second)});
  if (Value)
    Cells.insert_or_assign(Old, Offset, *Value);
  else if (Old != Cells.end())
    Cells.erase(Old);
}

void Memory::rollBack(size_t JournalSize) {
  while (!IndexedStores.empty() &&
         IndexedStores.back().JournalSize >= JournalSize)
    IndexedStores.pop_back();
  for (; Journal.size() > JournalSize; Journal.pop_back()) {
    const Change &Last = Journal.back();
    Contents &Held = Last.Target->Held;
    if (!Last.Offset) {
      Held.Elsewhere = Last.OldRest;
      Held.Version = Last.OldVersion;
    } else if (Last.Old) {
      Held.Cells[*Last.Offset] = *Last.Old;
    } else {
      Held.Cells.erase(*Last.Offset);
    }
  }
}

} // namespace cudatidy
