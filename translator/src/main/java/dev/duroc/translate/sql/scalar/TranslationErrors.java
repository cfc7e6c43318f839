package dev.duroc.translate.sql.scalar;

import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;

/** The errors for what SQL cannot say. */
public final class TranslationErrors {
  private TranslationErrors() {}

  public static Diagnostic of(String what) {
    return Diagnostic.error(ErrorCode.UNSUPPORTED, what + " has no SQL form");
  }

  public static Diagnostic in(TargetDialect dialect, String what) {
    return Diagnostic.error(ErrorCode.UNSUPPORTED, what + " has no form in " + dialect + "'s SQL");
  }

  /** For a user's function, loader or storer. */
  public static Diagnostic ofCode(String name) {
    return of("`" + name + "`")
        .because("it is code that only Pig can call")
        .fix("say the same with Pig's builtins, or STORE what it gives and translate the rest");
  }
}
