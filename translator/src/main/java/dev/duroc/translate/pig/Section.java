package dev.duroc.translate.pig;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.duroc.algebra.PlanRewriter;
import dev.duroc.algebra.PlanWalker;
import dev.duroc.algebra.RelNodes;
import dev.duroc.dialect.Feature;
import dev.duroc.sql.PlannedQuery;
import dev.duroc.translate.pig.expression.Guard;
import dev.duroc.translate.pig.expression.Guards;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** One query of a script. Compared by identity. */
public final class Section {
  /** The guards that are part of a plan, each with the feature of a dialect that puts it there. */
  private static final ImmutableMap<Guard, Feature> IN_PLAN =
      ImmutableMap.of(
          Guard.LETTER_CASE,
          Feature.COLLATIONS,
          Guard.SORT_CASE,
          Feature.COLLATED_SORTS,
          Guard.WIDE_INTEGERS,
          Feature.WIDE_INTEGERS,
          Guard.SCALES,
          Feature.DECLARED_SCALES);

  private final PlannedQuery query;
  private final Map<Set<Feature>, PlannedQuery> variants = new HashMap<>();
  private final String name;
  private final @Nullable List<String> columns;
  private final Supplier<RelNode> runnablePlan = Suppliers.memoize(this::withViewsExpanded);
  private GuardSelector.Selection selection = GuardSelector.Selection.ALL;
  private boolean selected;
  private @Nullable Section exactCopy;

  /**
   * Creates a section whose result is called {@code name}.
   *
   * @param columns the names under which later queries read its columns, or null if none does
   */
  public Section(PlannedQuery query, String name, @Nullable List<String> columns) {
    this.query = query;
    this.name = name;
    this.columns = columns;
  }

  /** A plan of the rows for later queries, in a script to which this section has been added. */
  public RelNode scan() {
    RelOptCluster cluster = query.plan().getCluster();
    List<RelDataType> types = RelOptUtil.getFieldTypeList(query.plan().getRowType());
    return new AliasScan(
        cluster, cluster.getTypeFactory().createStructType(types, requireNonNull(columns)), this);
  }

  PlannedQuery query() {
    return query;
  }

  boolean isReadAgain() {
    return columns != null;
  }

  /** The plan, with the plans of the earlier sections that it reads in place of their aliases. */
  RelNode runnablePlan() {
    return runnablePlan.get();
  }

  /** The section's guards, which are chosen when it is first added to a script. */
  GuardSelector.Selection select(Supplier<GuardSelector.Selection> choice) {
    selection = selected ? selection : choice.get();
    selected = true;
    return selection;
  }

  /** Adds the statements to a script, after those of the sections that they read and it lacks. */
  PigRelation write(@Nullable String label, PigScriptBuilder script, Guards guards) {
    Map<Section, PigRelation> views = new HashMap<>();
    for (AliasScan scan : Iterables.filter(PlanWalker.nodes(query.plan()), AliasScan.class)) {
      views.put(scan.section(), scan.section().rowsFor(guards, script));
    }
    script.beginSection(label, query.text(), guards);
    PigRelation rows =
        new QueryTranslator(variant(guards), isReadAgain(), views, script).run(name, columns);
    script.written().put(this, rows);
    return rows;
  }

  /** A reader that needs exact decimals cannot start from this section's doubles. */
  private PigRelation rowsFor(Guards reader, PigScriptBuilder script) {
    if (reader.keeps(Guard.DECIMALS) && !selection.guards().get().keeps(Guard.DECIMALS)) {
      exactCopy = exactCopy == null ? new Section(query, "exact_" + name, columns) : exactCopy;
      return exactCopy.rowsFor(reader, script);
    }
    PigRelation rows = script.written().get(this);
    return rows != null
        ? rows
        : write(name + ", for a query that needs exact decimals", script, selection.guards().get());
  }

  /** The query, planned without the guards that are not needed. */
  private PlannedQuery variant(Guards guards) {
    PlannedQuery variant = query;
    Set<Feature> omitted = EnumSet.noneOf(Feature.class);
    for (Map.Entry<Guard, Feature> entry : IN_PLAN.entrySet()) {
      if (query.text().dialect().has(entry.getValue()) && !guards.keeps(entry.getKey())) {
        guards.assume(entry.getKey());
        omitted.add(entry.getValue());
        PlannedQuery fuller = variant;
        variant =
            variants.computeIfAbsent(
                Set.copyOf(omitted), unused -> fuller.without(entry.getValue()));
      }
    }
    return variant;
  }

  private RelNode withViewsExpanded() {
    return new PlanRewriter(
            node ->
                node instanceof AliasScan scan
                    ? RelNodes.conform(scan.section().runnablePlan(), scan.getRowType())
                    : node)
        .apply(query.plan());
  }
}
