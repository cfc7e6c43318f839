package dev.duroc.sqltype;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.SpellingSuggester;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.type.SqlTypeName;

/** Resolves the names of SQL's types. */
public final class TypeNames {
  private static final Map<String, SqlType> TYPES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    for (SqlType type : SqlTypes.ALL) {
      type.names().forEach(name -> TYPES.put(name, type));
    }
  }

  private TypeNames() {}

  /** Finds a type by its name, whose words are separated by single spaces. */
  public static Optional<SqlType> find(String name) {
    return Optional.ofNullable(TYPES.get(name));
  }

  /** Resolves a written type, or fails with an error that has no position. */
  public static DeclaredType declare(String name, List<Integer> modifiers) {
    return find(name).orElseThrow(() -> unknown(name).toException()).withModifiers(modifiers);
  }

  /** Like {@link #declare}, but returns Calcite's type, which is not nullable. */
  public static RelDataType resolve(
      RelDataTypeFactory types, String name, List<Integer> modifiers) {
    return declare(name, modifiers).toType(types);
  }

  public static Diagnostic unknown(String name) {
    if (name.equalsIgnoreCase("jsonpath")) {
      return Diagnostic.unsupported("jsonpath")
          .fix("use `->`, `#>`, `@>` or `JSONB_ARRAY_ELEMENTS`");
    }
    if (name.matches(
        "(?i)MONEY|INET|CIDR|MACADDR8?|XML|OID|REG[A-Z]+|TS(VECTOR|QUERY)|POINT|[A-Z\\d]+RANGE")) {
      return Diagnostic.unsupported("the type " + name.toUpperCase(Locale.ROOT))
          .fix("use TEXT, or DECIMAL for amounts");
    }
    if (name.equals("interval with fields")) {
      return Diagnostic.unsupported("a column of intervals with fields")
          .fix("declare it as INTERVAL, and cast its values");
    }
    if (name.equalsIgnoreCase("TIMETZ") || name.equalsIgnoreCase("TIME WITH TIME ZONE")) {
      return Diagnostic.unsupported("TIME WITH TIME ZONE").fix("use TIME, or TIMESTAMPTZ");
    }
    return Diagnostic.error(ErrorCode.TYPE_MISMATCH, "no type named `" + name + "`")
        .fix(SpellingSuggester.suggest(name, TYPES.keySet(), "docs/sql.md lists the types"));
  }

  /** Returns the name of a type in messages: {@code text}, {@code integer}. */
  public static String of(RelDataType type) {
    SqlTypeName name = type.getSqlTypeName();
    return SqlTypes.find(type)
        .filter(entry -> name != SqlTypeName.NULL && name != SqlTypeName.UNKNOWN)
        .map(SqlType::label)
        .orElseGet(() -> name.getName().toLowerCase(Locale.ROOT));
  }
}
