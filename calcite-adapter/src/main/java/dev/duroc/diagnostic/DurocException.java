package dev.duroc.diagnostic;

/**
 * Carries a {@link Diagnostic} up to whoever shows it. It stands for a problem that the user can
 * mend; Duroc's own faults throw {@link IllegalStateException}.
 */
public final class DurocException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Diagnostic diagnostic;

  DurocException(Diagnostic diagnostic) {
    this.diagnostic = diagnostic;
  }

  public Diagnostic diagnostic() {
    return diagnostic;
  }

  /** The same problem, placed at {@code span} unless it already has a position. */
  public DurocException orAt(Span span) {
    return diagnostic.hasPosition() ? this : saying(diagnostic.at(span));
  }

  /** The same problem, with one more line about it. */
  public DurocException noting(String fact) {
    return saying(diagnostic.note(fact));
  }

  private DurocException saying(Diagnostic other) {
    DurocException changed = other.toException();
    changed.initCause(getCause());
    return changed;
  }

  @Override
  public String getMessage() {
    return diagnostic.render();
  }
}
