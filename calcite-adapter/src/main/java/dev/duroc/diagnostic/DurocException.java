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
    return diagnostic.hasPosition() ? this : diagnostic.at(span).toException();
  }

  /** The same problem, with one more line about it. */
  public DurocException noting(String fact) {
    DurocException noted = diagnostic.note(fact).toException();
    noted.initCause(getCause());
    return noted;
  }

  @Override
  public String getMessage() {
    return diagnostic.render();
  }
}
