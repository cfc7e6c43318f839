package dev.duroc.sqltype;

import dev.duroc.algebra.ExtendedTypes;
import dev.duroc.value.SqlTimeZone;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The types whose values are sequences of bytes or bits. */
public enum BinaryType implements SqlType {
  UUID,
  BYTEA,
  /** It has no values: a cast from it is compiled together with the cast to it. */
  BIT;

  private static final int MAX_BITS = 10_000;

  /** A holder class, so that only a query that reads a UUID compiles the pattern. */
  private static final class Syntax {
    static final Pattern DIGITS = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
  }

  @Override
  public List<String> names() {
    return List.of(name());
  }

  @Override
  public SqlTypeName typeName() {
    return SqlTypeName.VARBINARY;
  }

  @Override
  public boolean matches(RelDataType type) {
    return ExtendedTypes.isExtended(type)
        && switch (this) {
          case UUID -> type.getPrecision() == ExtendedTypes.UUID;
          case BYTEA -> type.getPrecision() == UNLIMITED;
          case BIT -> type.getPrecision() > ExtendedTypes.BIT;
        };
  }

  @Override
  public DeclaredType withModifiers(List<Integer> modifiers) {
    DeclaredType.checkCount(this, modifiers, this == BIT ? 1 : 0);
    return new DeclaredType(
        this,
        modifiers.isEmpty()
            ? UNLIMITED
            : DeclaredType.checkRange("length", modifiers.get(0), 1, MAX_BITS),
        0);
  }

  @Override
  public RelDataType create(RelDataTypeFactory types, int precision, int scale) {
    return switch (this) {
      case UUID -> types.createSqlType(typeName(), ExtendedTypes.UUID);
      case BYTEA -> types.createSqlType(typeName());
      case BIT -> types.createSqlType(typeName(), ExtendedTypes.BIT + Math.max(1, precision));
    };
  }

  @Override
  public @Nullable Object parse(String text, SqlTimeZone zone) {
    return switch (this) {
      case UUID ->
          uuid(
              text.startsWith("{") && text.endsWith("}")
                  ? text.substring(1, text.length() - 1)
                  : text);
      case BYTEA -> {
        byte[] bytes = ByteStrings.parse(text);
        yield bytes == null ? null : ByteStrings.of(bytes);
      }
      case BIT -> throw ExtendedTypes.bitStrings();
    };
  }

  private static @Nullable String uuid(String text) {
    if (!Syntax.DIGITS.matcher(text).matches()) {
      return null;
    }
    StringBuilder digits = new StringBuilder(text.replace("-", "").toLowerCase(Locale.ROOT));
    return digits.insert(20, '-').insert(16, '-').insert(12, '-').insert(8, '-').toString();
  }

  @Override
  public String syntaxHint() {
    return switch (this) {
      case UUID -> "write a UUID as 32 hexadecimal digits, grouped 8-4-4-4-12";
      case BYTEA -> "write bytes as `'\\x0aff'`, or as text with each backslash doubled";
      case BIT -> "write bits as `'x0aff'` or `'0110'`";
    };
  }
}
