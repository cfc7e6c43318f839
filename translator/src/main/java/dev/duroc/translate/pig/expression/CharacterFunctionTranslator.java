package dev.duroc.translate.pig.expression;

import static dev.duroc.translate.pig.expression.PigCalls.choose;
import static dev.duroc.translate.pig.expression.PigCalls.concat;
import static dev.duroc.translate.pig.expression.PigCalls.integer;
import static dev.duroc.translate.pig.expression.PigCalls.replace;
import static dev.duroc.translate.pig.expression.PigCalls.size;
import static dev.duroc.translate.pig.expression.PigCalls.sprintf;
import static dev.duroc.translate.pig.expression.PigCalls.substring;
import static dev.duroc.translate.pig.expression.PigCalls.text;
import static dev.duroc.translate.pig.expression.PigCalls.times;
import static dev.duroc.translate.pig.expression.PigCalls.unlessNull;

import com.google.common.primitives.Ints;
import dev.duroc.builtin.type.PigType;
import dev.duroc.latin.syntax.Expression;
import dev.duroc.latin.syntax.FunctionSpec;
import dev.duroc.sql.function.base.TypeFamily;
import dev.duroc.sql.function.text.TextFunctions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Translates the functions that map, count, encode or hash the characters of a string. */
final class CharacterFunctionTranslator {
  private static final int MAX_REPLACEMENTS = 4;
  private static final String DIGESTS = "org.apache.commons.codec.digest.DigestUtils.";

  private CharacterFunctionTranslator() {}

  static Optional<PigExpression> translate(RexCall call, RexTranslator expressions) {
    String name = call.getOperator().getName();
    if (call.operandCount() == 0
        || TypeFamily.of(call.getOperands().get(0).getType()) == TypeFamily.BYTEA) {
      return Optional.empty();
    }
    ScriptAnnotations annotations = expressions.annotations();
    return Optional.ofNullable(
        switch (name) {
          case "INITCAP" -> initcap(expressions.operand(call, 0), annotations);
          case "TRANSLATE" -> translateCharacters(call, expressions);
          case "ASCII" -> ascii(expressions.operand(call, 0), annotations);
          case "CHR" -> sprintf("%c", expressions.operand(call, 0).cast(PigType.INT));
          case "OCTET_LENGTH" -> bytes(expressions.operand(call, 0), annotations);
          case "BIT_LENGTH" -> times(bytes(expressions.operand(call, 0), annotations), 8);
          case "STRCMP" -> compareTexts(expressions.operand(call, 0), expressions.operand(call, 1));
          case "TO_HEX" ->
              sprintf(
                  "%x",
                  expressions
                      .operand(call, 0)
                      .cast(RexTranslator.pigType(call.getOperands().get(0).getType())));
          case "HEX" ->
              SqlTypeUtil.isIntType(call.getOperands().get(0).getType())
                  ? sprintf("%X", expressions.operand(call, 0).cast(PigType.LONG))
                  : null;
          case "MD5", "SHA1" -> digest(name, expressions.operand(call, 0), annotations);
          case "SHA2" -> {
            int bits = RexTranslator.constant(call, 1, Number.class).intValue();
            yield List.of(256, 384, 512).contains(bits)
                ? digest("SHA" + bits, expressions.operand(call, 0), annotations)
                : null;
          }
          default -> null;
        });
  }

  /** A replacement cannot change a letter's case, but it can copy a letter from further on. */
  private static PigExpression initcap(PigExpression text, ScriptAnnotations annotations) {
    if (!annotations.guards().needs(Guard.SEVERAL_WORDS)) {
      return PigExpression.call(
          "UCFIRST", PigType.CHARARRAY, PigExpression.call("LOWER", PigType.CHARARRAY, text));
    }
    annotations.note(
        "UCFIRST capitalises only one word. So append the text in capitals, copy each word's first"
            + " letter from there, and cut the capitals off again.");
    PigExpression both =
        concat(
            PigExpression.call("LOWER", PigType.CHARARRAY, text),
            PigExpression.call("UPPER", PigType.CHARARRAY, text));
    return substring(
        replace(both, "(?siu)(?<![\\p{L}\\p{Nd}])(\\p{L})(?=.*(\\1))", "$2"),
        integer(0),
        size(text));
  }

  private static PigExpression translateCharacters(RexCall call, RexTranslator expressions) {
    int[] from = RexTranslator.constant(call, 1, String.class).codePoints().toArray();
    int[] to = RexTranslator.constant(call, 2, String.class).codePoints().toArray();
    Map<String, String> sources = new LinkedHashMap<>();
    for (int i = 0; i < from.length; i++) {
      if (Ints.indexOf(from, from[i]) == i && (i >= to.length || to[i] != from[i])) {
        sources.merge(
            i < to.length ? Character.toString(to[i]) : "",
            Character.toString(from[i]),
            String::concat);
      }
    }
    PigExpression text = expressions.operand(call, 0);
    String removed = sources.remove("");
    text = removed == null ? text : replace(text, RegexFunctionTranslator.anyOf(removed), "");
    String sought = String.join("", sources.values());
    if (sources.size() <= MAX_REPLACEMENTS
        && sources.keySet().stream().noneMatch(sought::contains)) {
      for (Map.Entry<String, String> entry : sources.entrySet()) {
        text =
            RegexFunctionTranslator.replace(
                text, RegexFunctionTranslator.anyOf(entry.getValue()), entry.getKey());
      }
      return text;
    }
    expressions
        .annotations()
        .note(
            "Pig has no TRANSLATE, so append the two lists, look each character up there, and remove them.");
    StringBuilder table = new StringBuilder(sought);
    sources.forEach(
        (target, characters) -> table.append(target.repeat(TextFunctions.length(characters))));
    int count = TextFunctions.length(sought);
    return replace(
        concat(text, text(table.toString())),
        "(?s).{%d}\\z|(%s)(?=.*(?=.{%d,%d}\\z)\\1.{%d}(.))"
            .formatted(
                2 * count, RegexFunctionTranslator.anyOf(sought), count + 1, 2 * count, count - 1),
        "$2");
  }

  private static PigExpression ascii(PigExpression text, ScriptAnnotations annotations) {
    annotations.note("Pig has no ASCII, but Java's hash code of one character is its code.");
    annotations.define(
        "HashCode",
        FunctionSpec.of("InvokeForInt", "java.lang.String.hashCode", "String", "false"));
    return unlessNull(
        PigExpression.call("HashCode", PigType.INT, substring(text, integer(0), integer(1))), text);
  }

  private static PigExpression bytes(PigExpression text, ScriptAnnotations annotations) {
    if (!annotations.guards().needs(Guard.BYTES)) {
      return size(text);
    }
    annotations.note(
        "SIZE counts characters, so first put a dot for each byte of those outside ASCII.");
    PigExpression two = replace(text, "[\\x{80}-\\x{7ff}]", "..");
    return size(replace(replace(two, "[\\x{800}-\\x{ffff}]", "..."), "\\P{ASCII}", "...."));
  }

  private static PigExpression compareTexts(PigExpression left, PigExpression right) {
    return choose(
        left.compare(Expression.Op.LESS, right),
        integer(-1),
        choose(left.compare(Expression.Op.GREATER, right), integer(1), integer(0)));
  }

  private static PigExpression digest(
      String name, PigExpression text, ScriptAnnotations annotations) {
    annotations.define(
        name,
        FunctionSpec.of(
            "InvokeForString", DIGESTS + name.toLowerCase(Locale.ROOT) + "Hex", "String"));
    return unlessNull(PigExpression.call(name, PigType.CHARARRAY, text), text);
  }
}
