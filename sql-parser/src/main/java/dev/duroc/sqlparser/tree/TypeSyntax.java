package dev.duroc.sqlparser.tree;

import com.google.common.primitives.Ints;
import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.diagnostic.Span;
import dev.duroc.sqllexer.SqlLexer;
import dev.duroc.sqllexer.SqlToken;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.util.Litmus;

/** A type as it is written. The validator resolves it, since the parser knows no types. */
public final class TypeSyntax extends SqlTypeNameSpec {
  /** A validator that knows the types. */
  public interface Resolver {
    RelDataType resolve(TypeSyntax type);
  }

  /** A part of a nested type. Only the fields of a struct have names. */
  public record Member(String name, TypeSyntax type) {}

  private final Span span;
  private final List<Member> members;
  private final String name;
  private final List<String> modifiers;
  private final int dimensions;

  /**
   * Creates a type.
   *
   * @param name its words, separated by single spaces
   * @param modifiers the items in its parentheses: the number if one starts with it, or else the
   *     text
   * @param dimensions how many times {@code []} follows
   */
  public TypeSyntax(Span span, String name, List<String> modifiers, int dimensions) {
    this(span, name, modifiers, dimensions, List.of());
  }

  private TypeSyntax(
      Span span, String name, List<String> modifiers, int dimensions, List<Member> members) {
    super(new SqlIdentifier(name, ParsedSql.positionOf(span)), ParsedSql.positionOf(span));
    this.span = span;
    this.name = name;
    this.modifiers = modifiers;
    this.dimensions = dimensions;
    this.members = members;
  }

  /** Creates an ARRAY, a MAP or a STRUCT, which only a column can have. */
  public static TypeSyntax nested(Span span, String name, List<Member> members) {
    return new TypeSyntax(span, name, List.of(), 0, members);
  }

  public List<Member> members() {
    return members;
  }

  public Span span() {
    return span;
  }

  public String name() {
    return name;
  }

  public int dimensions() {
    return dimensions;
  }

  /** The items in its parentheses, as they are written. */
  public List<String> sizes() {
    return modifiers;
  }

  /** Whether this is CHAR, whose trailing spaces are no part of a value. */
  public boolean isPadded() {
    return name.matches("(?i)N?CHAR|CHARACTER|BPCHAR");
  }

  /** Whether this is the type of a literal, as in {@code DATE '2024-01-31'}. */
  public boolean precedesString() {
    String text = span.source().text();
    return new SqlLexer(text, span.end(), text.length(), span.dialect()).next()
        == SqlToken.Type.STRING;
  }

  /** The modifiers, which must be integers. SQL Server's {@code (MAX)} means that there is none. */
  public List<Integer> modifiers() {
    List<Integer> numbers = new ArrayList<>();
    for (String modifier : modifiers) {
      Integer number = Ints.tryParse(modifier);
      if (number != null) {
        numbers.add(number);
      } else if (!modifier.equalsIgnoreCase("MAX")) {
        throw Diagnostic.error(ErrorCode.SYNTAX, "expected an integer in the type's parentheses")
            .at(span)
            .because("found `" + modifier + "`")
            .toException();
      }
    }
    return numbers;
  }

  public SqlNode cast(SqlNode operand, SqlParserPos at) {
    return SqlStdOperatorTable.CAST.createCall(at, operand, toNode());
  }

  public SqlDataTypeSpec toNode() {
    return new SqlDataTypeSpec(this, getParserPos());
  }

  @Override
  public RelDataType deriveType(SqlValidator validator) {
    return ((Resolver) validator).resolve(this);
  }

  @Override
  public void unparse(SqlWriter writer, int leftPrecedence, int rightPrecedence) {
    writer.keyword(toString());
  }

  @Override
  public boolean equalsDeep(SqlTypeNameSpec other, Litmus litmus) {
    return litmus.check(toString().equalsIgnoreCase(other.toString()), "{} != {}", this, other);
  }

  @Override
  public String toString() {
    String size = modifiers.isEmpty() ? "" : "(" + String.join(", ", modifiers) + ")";
    return name + size + "[]".repeat(dimensions);
  }
}
