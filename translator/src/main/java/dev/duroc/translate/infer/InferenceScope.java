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
final class InferenceScope {
  private final @Nullable InferenceScope outer;
  private final List<Map.Entry<String, InferredColumns>> tables = new ArrayList<>();
  private final Map<String, InferredColumns> withs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The names that the SELECT list gives, once the clauses that see them are reached. */
  private InferredColumns items = new InferredColumns("", false);

  InferenceScope(@Nullable InferenceScope outer) {
    this.outer = outer;
  }

  void read(String alias, InferredColumns table) {
    tables.add(Map.entry(alias, table));
  }

  void define(String name, InferredColumns query) {
    withs.put(name, query);
  }

  void reveal(InferredColumns selected) {
    items = selected;
  }

  InferenceScope parent() {
    return requireNonNullElse(outer, this);
  }

  List<InferredColumns> tables() {
    return tables.stream().map(Map.Entry::getValue).toList();
  }

  Optional<InferredColumns> with(String name) {
    return outwards().flatMap(scope -> Stream.ofNullable(scope.withs.get(name))).findFirst();
  }

  Optional<InferredColumns> table(String alias) {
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
  TypeConstraint column(String name, boolean guessing) {
    Optional<TypeConstraint> here = items.find(name).or(() -> find(name));
    if (here.isPresent()) {
      return here.get();
    }
    List<InferredColumns> near = open().toList();
    List<InferredColumns> all = outwards().flatMap(InferenceScope::open).toList();
    Optional<TypeConstraint> outside =
        outwards().flatMap(scope -> scope.find(name).stream()).findFirst();
    if (outside.isPresent()
        && (near.isEmpty()
            || outwards()
                .skip(1)
                .flatMap(InferenceScope::open)
                .anyMatch(
                    table ->
                        table.claims(name)
                            && table.name().length() > 1
                            && name.matches(".._.*|._.*")))) {
      return outside.get();
    } else if (all.isEmpty() || (all.size() > 1 && !guessing)) {
      return TypeConstraint.of();
    }
    Stream<InferredColumns> claimants = name.matches("..?_.*") ? all.stream() : near.stream();
    return claimants
        .filter(table -> table.claims(name))
        .findFirst()
        .orElse(all.get(0))
        .require(name);
  }

  private Optional<TypeConstraint> find(String name) {
    return tables().stream().flatMap(table -> table.find(name).stream()).findFirst();
  }

  private Stream<InferredColumns> open() {
    return tables().stream().flatMap(table -> table.open().stream());
  }

  private Stream<InferenceScope> outwards() {
    return outer == null ? Stream.of(this) : Stream.concat(Stream.of(this), outer.outwards());
  }
}
