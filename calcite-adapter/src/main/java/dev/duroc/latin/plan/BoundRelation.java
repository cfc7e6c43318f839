package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** A bound relation. Each is itself and no other, however alike two are. */
public final class BoundRelation {
  private final @Nullable String alias;
  private final Span span;
  private final BoundOperator node;
  private final BoundExpression.Row row;
  private final BoundRelation origin;
  private final int depth;
  private final ParallelClause parallelClause;

  /** A relation with rows of its own making, which have {@code schema} if that is known. */
  public BoundRelation(
      @Nullable String alias, Span span, BoundOperator node, @Nullable Schema schema) {
    this(alias, span, node, schema, LoaderLineage.of(node));
  }

  /** The same, where the node does not show the lineage of its rows. */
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
    this.parallelClause = ParallelClause.UNSAID;
    this.depth = 1 + node.sources().stream().mapToInt(BoundRelation::depth).max().orElse(0);
  }

  /**
   * A relation that only drops or reorders the rows of its one input, and so has that one's row.
   */
  public BoundRelation(@Nullable String alias, Span span, BoundOperator node) {
    BoundRelation input = node.sources().get(0);
    this.alias = alias;
    this.span = span;
    this.node = node;
    this.row = input.row;
    this.origin = input.origin;
    this.depth = 1 + input.depth;
    this.parallelClause = ParallelClause.UNSAID;
  }

  /** The relation that {@code plain} is once its PARALLEL and PARTITION BY are taken in. */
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

  /** The name that it was given, unless it stands inside another operator. */
  public @Nullable String alias() {
    return alias;
  }

  public Span span() {
    return span;
  }

  public BoundOperator node() {
    return node;
  }

  /** What terms call each row of this relation. */
  public BoundExpression.Row row() {
    return row;
  }

  public @Nullable Schema schema() {
    return row.type().fields();
  }

  /** The relation that gave the rows their fields: this one, or one before a FILTER or the like. */
  public BoundRelation origin() {
    return origin;
  }

  /** How many operators lie on the longest path from a LOAD to here. */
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

  /** The relation from whose reducers Pig would write this one, or null if mappers would. */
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

  /** A FOREACH over {@code input}, with the fields that the generator makes. */
  public static BoundRelation generated(
      @Nullable String alias, Span span, BoundRelation input, BoundGenerate generate) {
    return new BoundRelation(
        alias,
        span,
        new BoundOperator.Generate(input, generate, ImmutableMap.of()),
        generate.tuple().type().fields());
  }
}
