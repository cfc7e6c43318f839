package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** A Pig relation with its names resolved and its types checked. Compared by identity. */
public final class BoundRelation {
  private final @Nullable String alias;
  private final Span span;
  private final BoundOperator node;
  private final BoundExpression.Row row;
  private final BoundRelation origin;
  private final int depth;
  private final ParallelClause parallelClause;

  /** Creates a relation that produces new rows, with {@code schema} if that is known. */
  public BoundRelation(
      @Nullable String alias, Span span, BoundOperator node, @Nullable Schema schema) {
    this(alias, span, node, schema, LoaderLineage.of(node));
  }

  /**
   * Creates a relation that produces new rows, with an explicit lineage for when the operator does
   * not determine it.
   */
  public BoundRelation(
      @Nullable String alias,
      Span span,
      BoundOperator node,
      @Nullable Schema schema,
      LoaderLineage lineage) {
    this.alias = alias;
    this.span = span;
    this.node = node;
    this.row = new BoundExpression.Row(PigType.tuple(schema), lineage);
    this.origin = this;
    this.parallelClause = ParallelClause.NONE;
    this.depth = 1 + node.sources().stream().mapToInt(BoundRelation::depth).max().orElse(0);
  }

  /**
   * Creates a relation that only drops or reorders the rows of its single input, and so shares that
   * input's row variable.
   */
  public BoundRelation(@Nullable String alias, Span span, BoundOperator node) {
    BoundRelation input = node.sources().get(0);
    this.alias = alias;
    this.span = span;
    this.node = node;
    this.row = input.row;
    this.origin = input.origin;
    this.depth = 1 + input.depth;
    this.parallelClause = ParallelClause.NONE;
  }

  /** Copies {@code plain}, adding its PARALLEL and PARTITION BY clauses. */
  public BoundRelation(BoundRelation plain, ParallelClause parallelClause) {
    this.alias = plain.alias;
    this.span = plain.span;
    this.node = plain.node;
    this.row = plain.row;
    this.origin = plain.origin == plain ? this : plain.origin;
    this.depth = plain.depth;
    this.parallelClause = parallelClause;
  }

  public ParallelClause parallelClause() {
    return parallelClause;
  }

  /** The relation's alias, or null if it is written inline in another operator. */
  public @Nullable String alias() {
    return alias;
  }

  public Span span() {
    return span;
  }

  public BoundOperator node() {
    return node;
  }

  /** The variable through which expressions refer to the current row of this relation. */
  public BoundExpression.Row row() {
    return row;
  }

  public @Nullable Schema schema() {
    return row.type().fields();
  }

  /**
   * The relation that defined the rows' fields: this one, or the one upstream of a FILTER or
   * similar operator.
   */
  public BoundRelation origin() {
    return origin;
  }

  /** The number of operators on the longest path from a LOAD to this relation. */
  public int depth() {
    return depth;
  }

  /** What DESCRIBE prints. */
  public String describe() {
    return describe(String.valueOf(alias), schema());
  }

  public static String describe(String name, @Nullable Schema schema) {
    return schema == null ? "Schema for " + name + " unknown." : name + ": {" + schema + "}";
  }

  /**
   * The relation whose reducers Pig would use to write this one, or null if mappers would write it.
   */
  public @Nullable BoundRelation reducer() {
    if (node.sources().isEmpty()
        || node instanceof BoundOperator.Union
        || node instanceof BoundOperator.Rank) {
      return null;
    }
    boolean streams =
        node instanceof BoundOperator.Generate
            || node instanceof BoundOperator.Filter
            || node instanceof BoundOperator.Stream
            || (node instanceof BoundOperator.Join join && join.mapSide());
    return streams ? node.sources().get(0).reducer() : this;
  }

  /** Creates a FOREACH over {@code input}, with the fields that {@code generate} produces. */
  public static BoundRelation generated(
      @Nullable String alias, Span span, BoundRelation input, BoundGenerate generate) {
    return new BoundRelation(
        alias,
        span,
        new BoundOperator.Generate(input, generate, ImmutableMap.of()),
        generate.tuple().type().fields());
  }
}
