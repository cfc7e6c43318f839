package dev.duroc.cli;

import dev.duroc.dialect.Dialect;
import dev.duroc.print.OutputFormat;
import dev.duroc.session.translate.TranslationOptions.Language;
import dev.duroc.translate.pig.Style;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Stream;

/** The values of a flag as users type them, for completion and help. */
abstract class CompletionCandidates implements Iterable<String> {
  abstract Enum<?>[] values();

  @Override
  public Iterator<String> iterator() {
    return Stream.of(values()).map(value -> value.name().toLowerCase(Locale.ROOT)).iterator();
  }

  static final class Formats extends CompletionCandidates {
    @Override
    Enum<?>[] values() {
      return OutputFormat.values();
    }
  }

  static final class Languages extends CompletionCandidates {
    @Override
    Enum<?>[] values() {
      return Language.values();
    }
  }

  static final class Styles extends CompletionCandidates {
    @Override
    Enum<?>[] values() {
      return Style.values();
    }
  }

  static final class Dialects extends CompletionCandidates {
    @Override
    Enum<?>[] values() {
      return Dialect.values();
    }
  }
}
