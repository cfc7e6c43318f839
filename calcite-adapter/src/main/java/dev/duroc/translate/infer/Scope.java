package dev.duroc.translate.infer;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that one SELECT reads, inside those of the SELECTs round it. */
final class Scope {
  private final @Nullable Scope outer;
  private final List<Map.Entry<String, Shape>> tables = new ArrayList<>();
  private final Map<String, Shape> withs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The names that the SELECT list gives, once the clauses that see them are reached. */
  private Shape items = new Shape("", false);

  Scope(@Nullable Scope outer) {
    this.outer = outer;
  }

  void read(String alias, Shape table) {
    tables.add(Map.entry(alias, table));
  }

  void define(String name, Shape query) {
    withs.put(name, query);
  }

  void reveal(Shape selected) {
    items = selected;
  }

  Scope parent() {
    return requireNonNullElse(outer, this);
  }

  List<Shape> tables() {
    return tables.stream().map(Map.Entry::getValue).toList();
  }

  Optional<Shape> with(String name) {
    return outwards().flatMap(scope -> Stream.ofNullable(scope.withs.get(name))).findFirst();
  }

  Optional<Shape> table(String alias) {
    return outwards()
        .flatMap(scope -> scope.tables.stream())
        .filter(table -> table.getKey().equalsIgnoreCase(alias))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /**
   * The column that a name with no table means.
   *
   * @param guessing whether to choose among several tables that could have it
   */
  Hint column(String name, boolean guessing) {
    Optional<Hint> here = items.find(name).or(() -> find(name));
    if (here.isPresent()) {
      return here.get();
    }
    List<Shape> near = open().toList();
    List<Shape> all = outwards().flatMap(Scope::open).toList();
    Optional<Hint> outside = outwards().flatMap(scope -> scope.find(name).stream()).findFirst();
    if (outside.isPresent()
        && (near.isEmpty()
            || outwards()
                .skip(1)
                .flatMap(Scope::open)
                .anyMatch(
                    table ->
                        table.claims(name)
                            && table.name().length() > 1
                            && name.matches(".._.*|._.*")))) {
      return outside.get();
    } else if (all.isEmpty() || (all.size() > 1 && !guessing)) {
      return Hint.of();
    }
    Stream<Shape> claimants = name.matches("..?_.*") ? all.stream() : near.stream();
    return claimants
        .filter(table -> table.claims(name))
        .findFirst()
        .orElse(all.get(0))
        .require(name);
  }

  private Optional<Hint> find(String name) {
    return tables().stream().flatMap(table -> table.find(name).stream()).findFirst();
  }

  private Stream<Shape> open() {
    return tables().stream().flatMap(table -> table.open().stream());
  }

  private Stream<Scope> outwards() {
    return outer == null ? Stream.of(this) : Stream.concat(Stream.of(this), outer.outwards());
  }
}
