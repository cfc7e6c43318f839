package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** The name scope of one SELECT: the tables that it reads, and a link to the enclosing scope. */
final class InferenceScope {
  private final @Nullable InferenceScope outer;
  private final List<Map.Entry<String, InferredColumns>> tables = new ArrayList<>();
  private final Map<String, InferredColumns> ctes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /**
   * The names defined by the SELECT list. Empty until analysis reaches the clauses that can refer
   * to them.
   */
  private InferredColumns selectItems = new InferredColumns("", false);

  /** The table of the latest unqualified column, and that column. */
  private @Nullable InferredColumns latestTable;

  private String latestColumn = "";

  /**
   * Whether the SELECT list is being analysed, which seldom has the columns of an enclosing query.
   */
  private boolean inSelectList = true;

  InferenceScope(@Nullable InferenceScope outer) {
    this.outer = outer;
  }

  void addTable(String alias, InferredColumns table) {
    tables.add(Map.entry(alias, table));
  }

  void defineCte(String name, InferredColumns query) {
    ctes.put(name, query);
  }

  void endSelectList() {
    inSelectList = false;
  }

  void exposeSelectItems(InferredColumns selected) {
    selectItems = selected;
  }

  InferenceScope parent() {
    return requireNonNullElse(outer, this);
  }

  List<InferredColumns> tables() {
    return tables.stream().map(Map.Entry::getValue).toList();
  }

  Optional<InferredColumns> cte(String name) {
    return selfAndAncestors().flatMap(scope -> Stream.ofNullable(scope.ctes.get(name))).findFirst();
  }

  Optional<InferredColumns> table(String alias) {
    return selfAndAncestors()
        .flatMap(scope -> scope.tables.stream())
        .filter(table -> table.getKey().equalsIgnoreCase(alias))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Resolves an unqualified column name. */
  TypeConstraint column(String name, Guessing guessing) {
    TypeConstraint column = resolve(name, guessing);
    inferredTables()
        .filter(table -> table.find(name).isPresent())
        .findFirst()
        .ifPresent(
            table -> {
              latestTable = table;
              latestColumn = name;
            });
    return column;
  }

  private TypeConstraint resolve(String name, Guessing guessing) {
    Optional<TypeConstraint> here = selectItems.find(name).or(() -> find(name));
    if (here.isPresent()) {
      return here.get();
    }
    List<InferredColumns> local = inferredTables().toList();
    List<InferredColumns> all =
        inSelectList && !local.isEmpty()
            ? local
            : selfAndAncestors().flatMap(InferenceScope::inferredTables).toList();
    Optional<TypeConstraint> outside =
        selfAndAncestors().flatMap(scope -> scope.find(name).stream()).findFirst();
    if (outside.isPresent()
        && (local.isEmpty()
            || (!inSelectList
                && selfAndAncestors()
                    .skip(1)
                    .flatMap(InferenceScope::inferredTables)
                    .anyMatch(
                        table ->
                            table.matchesTableName(name)
                                && table.name().length() > 1
                                && name.matches(".._.*|._.*"))))) {
      return outside.get();
    }
    // A short prefix, as in `o_total`, names a table even of an enclosing query.
    List<InferredColumns> candidates = name.matches("..?_.*") || local.isEmpty() ? all : local;
    if (candidates.isEmpty() || (candidates.size() > 1 && guessing == Guessing.NONE)) {
      return TypeConstraint.of();
    }
    return candidates.stream()
        .filter(table -> table.matchesTableName(name))
        .findFirst()
        .or(
            () ->
                candidates.size() == 1 || guessing == Guessing.ALWAYS
                    ? Optional.of(likeliest(name, all))
                    : Optional.empty())
        .map(table -> table.require(name))
        .orElseGet(TypeConstraint::of);
  }

  /**
   * A table of which only keys are known must have been joined for some other column, unless it
   * links two others.
   */
  private InferredColumns likeliest(String column, List<InferredColumns> candidates) {
    List<InferredColumns> typical =
        inferredTables()
            .filter(table -> OwnerHints.isTypical(column, table.name()))
            .distinct()
            .toList();
    if (typical.size() == 1) {
      return typical.get(0);
    } else if (latestTable != null && sharesWord(column, latestColumn)) {
      return latestTable;
    }
    Optional<InferredColumns> entity =
        inferredTables()
            .filter(table -> table.hasOnlyKeys() && table.find("id").isPresent())
            .findFirst();
    if (latestTable == null && column.equalsIgnoreCase("name") && entity.isPresent()) {
      return entity.get();
    }
    return inferredTables()
        .filter(InferredColumns::hasOnlyKeys)
        .filter(table -> latestTable == null || table.columns().size() < 2)
        .min(Comparator.comparing(table -> table.columns().size()))
        .orElse(requireNonNullElse(latestTable, candidates.get(0)));
  }

  private static boolean sharesWord(String one, String other) {
    Splitter words = Splitter.onPattern("_|(?<=\\p{Ll})(?=\\p{Lu})");
    return !Collections.disjoint(words.splitToList(one), words.splitToList(other));
  }

  /**
   * Places the unknown columns that the ON of two tables compares: each goes to the table that has
   * none of the known ones, and the first to the first table if none is known.
   */
  void placeApart(List<SqlIdentifier> compared) {
    List<InferredColumns> both = inferredTables().toList();
    if (both.size() != 2 || compared.size() < 2) {
      return;
    }
    if (compared.stream().allMatch(name -> name.isSimple() && !knows(name.getSimple()))) {
      both.get(0).require(compared.get(0).getSimple());
    }
    List<InferredColumns> others = new ArrayList<>(both);
    compared.forEach(name -> ownerOf(name).ifPresent(others::remove));
    for (SqlIdentifier name : compared) {
      if (others.size() == 1 && name.isSimple() && !knows(name.getSimple())) {
        others.get(0).require(name.getSimple());
      }
    }
  }

  private Optional<InferredColumns> ownerOf(SqlIdentifier column) {
    return column.isSimple()
        ? inferredTables().filter(table -> table.find(column.getSimple()).isPresent()).findFirst()
        : table(column.names.get(column.names.size() - 2));
  }

  /** Whether a name is already known as a column here or in an enclosing query. */
  boolean knows(String name) {
    return selectItems.find(name).isPresent()
        || selfAndAncestors().anyMatch(scope -> scope.find(name).isPresent());
  }

  private Optional<TypeConstraint> find(String name) {
    return tables().stream().flatMap(table -> table.find(name).stream()).findFirst();
  }

  private Stream<InferredColumns> inferredTables() {
    return tables().stream().flatMap(table -> table.inferredTables().stream());
  }

  private Stream<InferenceScope> selfAndAncestors() {
    return outer == null
        ? Stream.of(this)
        : Stream.concat(Stream.of(this), outer.selfAndAncestors());
  }
}
