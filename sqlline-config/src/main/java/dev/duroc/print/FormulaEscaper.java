package dev.duroc.print;

import dev.duroc.diagnostic.Diagnostic;
import java.util.Optional;
import java.util.regex.Pattern;

/** Marks as text, with a leading apostrophe, the cells that a spreadsheet would run as formulas. */
final class FormulaEscaper {
  /** Text that looks marked already is marked again, so that taking one mark off restores it. */
  private static final Pattern FORMULA = Pattern.compile("'*+\\s*+[-+=@].", Pattern.DOTALL);

  private static final Pattern NUMBER =
      Pattern.compile("\\s*+[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?\\s*+");

  private long marked;

  /** The cell as it should be written. */
  String guard(String cell) {
    if (cell.isEmpty()
        || Character.isLetterOrDigit(cell.charAt(0))
        || !FORMULA.matcher(cell).lookingAt()
        || NUMBER.matcher(cell).matches()) {
      return cell;
    }
    marked++;
    return "'" + cell;
  }

  Optional<Diagnostic> warning() {
    return marked == 0
        ? Optional.empty()
        : Optional.of(
            Diagnostic.warning(
                    (marked == 1 ? "1 value was" : marked + " values were")
                        + " written with a `'` in front")
                .because(
                    "a spreadsheet runs text that starts with `=`, `+`, `-` or `@` as a formula")
                .fix(
                    "if a program will read the file, add `--verbatim` to keep each value as it is"));
  }
}
