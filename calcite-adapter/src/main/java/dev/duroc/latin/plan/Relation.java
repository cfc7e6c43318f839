package dev.duroc.latin.plan;

import com.google.common.collect.ImmutableMap;
import dev.duroc.builtin.type.PigType;
import dev.duroc.builtin.type.Schema;
import dev.duroc.diagnostic.Span;
import org.jspecify.annotations.Nullable;

/** A bound relation. Each is itself and no other, however alike two are. */
public final class Relation {
  private final @Nullable String alias;
  private final Span span;
  private final Node node;
  private final Term.Row row;
  private final Relation origin;
  private final int depth;
  private final Reducers reducers;

  /** A relation with rows of its own making, which have {@code schema} if that is known. */
  public Relation(@Nullable String alias, Span span, Node node, @Nullable Schema schema) {
    this(alias, span, node, schema, Lineage.of(node));
  }

  /** The same, where the node does not show the lineage of its rows. */
  public Relation(
      @Nullable String alias, Span span, Node node, @Nullable Schema schema, Lineage lineage) {
    this.alias = alias;
    this.span = span;
    this.node = node;
    this.row = new Term.Row(PigType.tuple(schema), lineage);
    this.origin = this;
    this.reducers = Reducers.UNSAID;
    this.depth = 1 + node.sources().stream().mapToInt(Relation::depth).max().orElse(0);
  }

  /**
   * A relation that only drops or reorders the rows of its one input, and so has that one's row.
   */
  public Relation(@Nullable String alias, Span span, Node node) {
    Relation input = node.sources().get(0);
    this.alias = alias;
    this.span = span;
    this.node = node;
    this.row = input.row;
    this.origin = input.origin;
    this.depth = 1 + input.depth;
    this.reducers = Reducers.UNSAID;
  }

  /** The relation that {@code plain} is once its PARALLEL and PARTITION BY are taken in. */
  public Relation(Relation plain, Reducers reducers) {
    this.alias = plain.alias;
    this.span = plain.span;
    this.node = plain.node;
    this.row = plain.row;
    this.origin = plain.origin == plain ? this : plain.origin;
    this.depth = plain.depth;
    this.reducers = reducers;
  }

  public Reducers reducers() {
    return reducers;
  }

  /** The name that it was given, unless it stands inside another operator. */
  public @Nullable String alias() {
    return alias;
  }

  public Span span() {
    return span;
  }

  public Node node() {
    return node;
  }

  /** What terms call each row of this relation. */
  public Term.Row row() {
    return row;
  }

  public @Nullable Schema schema() {
    return row.type().fields();
  }

  /** The relation that gave the rows their fields: this one, or one before a FILTER or the like. */
  public Relation origin() {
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
  public @Nullable Relation reducer() {
    if (node.sources().isEmpty() || node instanceof Node.Union || node instanceof Node.Rank) {
      return null;
    }
    boolean streams =
        node instanceof Node.Generate
            || node instanceof Node.Filter
            || node instanceof Node.Stream
            || (node instanceof Node.Join join && join.mapSide());
    return streams ? node.sources().get(0).reducer() : this;
  }

  /** A FOREACH over {@code input}, with the fields that the generator makes. */
  public static Relation generated(
      @Nullable String alias, Span span, Relation input, Generator generator) {
    return new Relation(
        alias,
        span,
        new Node.Generate(input, generator, ImmutableMap.of()),
        generator.tuple().type().fields());
  }
}
