package dev.duroc.latin.bind.storage;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.FileFormat.Tag;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import dev.duroc.latin.syntax.StringLiteral;
import java.util.List;

/**
 * The arguments of {@code PigStorage('delimiter', 'options')}.
 *
 * @param schema whether a STORE writes a {@code .pig_schema}, and a LOAD requires one
 * @param noSchema whether a LOAD ignores a {@code .pig_schema}
 * @param overwrite whether a STORE replaces existing output
 */
public record PigStorageOptions(
    byte delimiter, boolean schema, boolean noSchema, Tag tag, boolean overwrite) {
  private static final List<String> NAMES =
      List.of("-schema", "-noschema", "-tagFile", "-tagPath", "-overwrite", "-tagsource");

  public static PigStorageOptions of(List<StringLiteral> arguments) {
    if (arguments.size() > 2) {
      throw Diagnostic.error(
              ErrorCode.INVALID_STATEMENT, "PigStorage takes a delimiter and one string of options")
          .at(arguments.get(2).span())
          .fix("put spaces between the options, as in `'-schema -tagFile'`")
          .toException();
    }
    List<String> words = arguments.size() < 2 ? List.of() : words(arguments.get(1));
    int overwrite = words.indexOf("-overwrite") + 1;
    return new PigStorageOptions(
        arguments.isEmpty() ? (byte) '\t' : LoadStoreBinder.delimiter(arguments.get(0)),
        words.contains("-schema"),
        words.contains("-noschema"),
        words.contains("-tagFile") || words.contains("-tagsource")
            ? Tag.NAME
            : words.contains("-tagPath") ? Tag.PATH : Tag.NONE,
        overwrite > 0 && Boolean.parseBoolean(Iterables.get(words, overwrite, "")));
  }

  /** Pig accepts one dash or two, and ignores words that have none. */
  private static List<String> words(StringLiteral options) {
    List<String> words =
        Splitter.onPattern("[ =]")
            .omitEmptyStrings()
            .splitToStream(options.value())
            .map(word -> word.replaceFirst("^--", "-"))
            .toList();
    for (String word : words) {
      if (word.startsWith("-") && !NAMES.contains(word)) {
        throw Diagnostic.error(
                ErrorCode.INVALID_STATEMENT, "PigStorage has no option `" + word + "`")
            .at(options.span())
            .fix(
                SpellingSuggester.suggest(
                    word, NAMES, "use -schema, -noschema, -tagFile, -tagPath or `-overwrite true`"))
            .toException();
      }
    }
    return words;
  }
}
