package dev.duroc.sql.rewrite;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqlparser.tree.ClauseSpans;
import dev.duroc.sqlparser.tree.ParsedSql;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Adds aliases to SELECT items where Calcite's default names would not behave like PostgreSQL's.
 */
public final class SelectItemNamer {
  /**
   * Separates a duplicate name from its position. The character is invisible, and occurs in no name
   * that users type.
   */
  private static final char SEPARATOR = '\u2063';

  private final ParsedSql parsed;
  private final Set<String> referencedNames;

  SelectItemNamer(ParsedSql parsed) {
    this.parsed = parsed;
    this.referencedNames = namesIn(parsed.span());
  }

  /** A column's name as the user knows it, without any disambiguating suffix. */
  public static String displayName(String name) {
    return StringUtils.substringBefore(name, SEPARATOR);
  }

  /** A name for the column at a position, whose own name is not unique. */
  public static String uniqueName(String name, int position) {
    return displayName(name) + SEPARATOR + position;
  }

  /** Fails if a name is one that {@link #disambiguate} found more than once among these columns. */
  public static void requireUnambiguous(String name, List<String> columns) {
    if (columns.stream()
        .anyMatch(it -> it.indexOf(SEPARATOR) >= 0 && displayName(it).equalsIgnoreCase(name))) {
      throw Diagnostic.error(
              ErrorCode.AMBIGUOUS_FIELD, "`" + name + "` could mean more than one column")
          .because("a subquery has several columns with that name")
          .fix("rename one of them with AS")
          .toException();
    }
  }

  /**
   * Names {@code COUNT(*)} "count" and {@code x::int} "x", so that ORDER BY or another query can
   * refer to them.
   */
  void nameAfterFunctions(SqlSelect select) {
    select
        .getSelectList()
        .replaceAll(
            item ->
                parsed
                    .index()
                    .columnName(item)
                    .filter(
                        name ->
                            !item.isA(EnumSet.of(SqlKind.IDENTIFIER, SqlKind.AS))
                                && (isCastOfColumn(item)
                                    || item.getKind() == SqlKind.DOT
                                    || (referencedNames.contains(name) && !usesName(select, name))))
                    .map(name -> named(item, name))
                    .orElse(item));
  }

  /**
   * Makes the duplicate column names of a query unique, so that {@code *} can expand to all of its
   * columns.
   */
  static void disambiguate(@Nullable SqlNode query) {
    if (query instanceof SqlSelect select) {
      List<SqlNode> items = select.getSelectList();
      List<String> names = items.stream().map(SelectItemNamer::nameOf).toList();
      Multiset<String> counts = HashMultiset.create(names);
      for (int i = 0; i < items.size(); i++) {
        if (!names.get(i).isEmpty() && counts.count(names.get(i)) > 1) {
          items.set(i, named(SqlUtil.stripAs(items.get(i)), uniqueName(names.get(i), i)));
        }
      }
    } else if (query instanceof SqlWith with) {
      disambiguate(with.body);
    } else if (query instanceof SqlOrderBy sort && sort.query instanceof SqlSelect) {
      disambiguate(sort.query);
    } else if (query instanceof SqlCall call && call.isA(SqlKind.SET_QUERY)) {
      disambiguate(call.operand(0));
    }
  }

  private static String nameOf(SqlNode item) {
    return Objects.toString(SqlValidatorUtil.alias(item), "");
  }

  private static SqlNode named(SqlNode item, String name) {
    SqlParserPos at = item.getParserPosition();
    return SqlStdOperatorTable.AS.createCall(at, item, new SqlIdentifier(name, at));
  }

  private static boolean isCastOfColumn(SqlNode item) {
    return item instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST
        && (cast.operand(0) instanceof SqlIdentifier || isCastOfColumn(cast.operand(0)));
  }

  /**
   * Whether a SELECT uses the name outside ORDER BY, in which case the name belongs to a column or
   * another item.
   */
  private boolean usesName(SqlSelect select, String name) {
    return parsed.clauses(select).spans().entrySet().stream()
        .filter(clause -> clause.getKey() != ClauseSpans.Clause.ORDER)
        .anyMatch(clause -> namesIn(clause.getValue()).contains(name));
  }

  /** The identifiers in some SQL text, excluding function names. */
  private Set<String> namesIn(Span sql) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(parsed.index().namesIn(sql));
    return names;
  }
}
