package dev.duroc.api;

import dev.duroc.builtin.template.TargetDialect;
import dev.duroc.diagnostic.Source;
import dev.duroc.session.Session;
import dev.duroc.session.translate.TranslationOptions;
import dev.duroc.session.translate.TranslationOptions.Language;
import dev.duroc.session.workspace.HostProcess;
import dev.duroc.session.workspace.SessionOptions;
import dev.duroc.session.workspace.TrustLevel;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Translates between SQL and Pig Latin, as {@code duroc translate} does. It reads nothing outside
 * its data directory, and changes and runs nothing. It is immutable, so threads may share it.
 *
 * <pre>{@code
 * String pig = Translator.over("examples/farm").toPigLatin("SELECT name FROM pigs");
 * String sql = Translator.withoutData().toSql(pig, "postgresql");
 * }</pre>
 *
 * <p>A mistake, or what the other language cannot say, throws a {@link DurocException}, whose
 * message has the position. A guess, or a way in which the rows may differ, is a warning. Warnings
 * are logged with {@link System.Logger}, and so reach standard error, unless {@link #warningTo}
 * sends them elsewhere.
 */
public final class Translator {
  private final @Nullable String data;
  private final boolean comments;
  private final Consumer<String> warnings;

  private Translator(@Nullable String data, boolean comments, Consumer<String> warnings) {
    this.data = data;
    this.comments = comments;
    this.warnings = warnings;
  }

  /** A translator that looks at the tables in a directory, which is a path or a URI. */
  public static Translator over(String data) {
    return new Translator(data, true, Translator::log);
  }

  /** A translator that takes tables from the text's CREATE TABLE statements, or guesses them. */
  public static Translator withoutData() {
    return new Translator(null, true, Translator::log);
  }

  /** The same, giving the bare script. */
  public Translator withoutComments() {
    return new Translator(data, false, warnings);
  }

  /** The same, handing the text of each warning to {@code receiver}. */
  public Translator warningTo(Consumer<String> receiver) {
    return new Translator(data, comments, receiver);
  }

  /** A script for Apache Pig that does what some statements of SQL do. */
  public String toPigLatin(String sql) {
    return translate(new Source("sql", sql), Language.PIG, TargetDialect.DUROC);
  }

  /** The SQL for a script, in a dialect such as {@code duroc} or {@code postgresql}. */
  public String toSql(String pigLatin, String dialect) {
    return translate(new Source("script", pigLatin), Language.SQL, TargetDialect.named(dialect));
  }

  private String translate(Source source, Language to, TargetDialect dialect) {
    HostProcess host = HostProcess.ofThisProcess(OutputStream.nullOutputStream());
    try (Session session = Session.open(SessionOptions.of(host, data, TrustLevel.READ_ONLY))) {
      return session.translate(
          source,
          new TranslationOptions(to, dialect, null, comments),
          warning -> warnings.accept(warning.render()));
    }
  }

  private static void log(String warning) {
    System.getLogger(Translator.class.getName()).log(System.Logger.Level.WARNING, warning);
  }
}
