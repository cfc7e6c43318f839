package dev.duroc.runtime.hash;

/** The aggregate functions that the engine runs. All skip nulls. */
public enum FoldKind {
  /** This and the next start from zero, where the others start from null. */
  COUNT(long.class),
  SUM_OF_COUNTS(long.class),
  LONG_SUM(long.class),
  WRAPPING_SUM(long.class),
  LONG_MIN(long.class),
  LONG_MAX(long.class),
  DOUBLE_SUM(double.class),
  DOUBLE_MIN(double.class),
  DOUBLE_MAX(double.class),
  DECIMAL_SUM(Object.class),
  BIG_INTEGER_SUM(Object.class),
  MIN(Object.class),
  MAX(Object.class),
  FIRST(Object.class);

  private final Class<?> stateClass;

  FoldKind(Class<?> stateClass) {
    this.stateClass = stateClass;
  }

  /** The class of the values that the fold takes, and of its result. */
  public Class<?> stateClass() {
    return stateClass;
  }

  /** The class of the fold, which has a method {@code add(int group, value)}. */
  public Class<? extends Fold> foldClass() {
    return newFold().getClass();
  }

  Fold newFold() {
    if (stateClass == long.class) {
      return new LongFold(this);
    }
    return stateClass == double.class ? new DoubleFold(this) : new ObjectFold(this);
  }
}
