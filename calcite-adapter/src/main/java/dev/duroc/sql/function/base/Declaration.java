package dev.duroc.sql.function.base;

import static java.util.Objects.requireNonNull;

import dev.duroc.help.Help;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link Family} says of one function: its signatures, its other names and its help. */
public final class Declaration {
  private final Class<?> owner;
  private final String name;
  private final List<Overload> overloads = new ArrayList<>();
  private String target;
  private @Nullable Help help;

  Declaration(Class<?> owner, String name, @Nullable Help help) {
    this.owner = owner;
    this.name = name;
    this.target = name;
    this.help = help;
  }

  /** Adds a signature, and names the static method that runs it. */
  public Declaration runs(
      String method, List<ValueKind> parameters, ValueKind result, Overload.Trait... traits) {
    overloads.add(new Overload(name, parameters, result, Set.of(traits), owner, method));
    return this;
  }

  /** For each kind, adds a signature that takes one such value and gives one. */
  public Declaration unary(String method, ValueKind... kinds) {
    for (ValueKind kind : kinds) {
      runs(method, List.of(kind), kind);
    }
    return this;
  }

  /** For each kind, adds a signature that takes two such values and gives one. */
  public Declaration binary(String method, ValueKind... kinds) {
    for (ValueKind kind : kinds) {
      runs(method, List.of(kind, kind), kind);
    }
    return this;
  }

  /** Lets a call leave out up to so many of the last signature's arguments, as its method does. */
  public Declaration optional(int count) {
    int last = overloads.size() - 1;
    Overload whole = overloads.get(last);
    for (int missing = 1; missing <= count; missing++) {
      List<ValueKind> fewer = whole.parameters().subList(0, whole.parameters().size() - missing);
      overloads.add(
          last, new Overload(name, fewer, whole.result(), whole.traits(), owner, whole.method()));
    }
    return this;
  }

  /** Makes this another name for a function, in place of giving it signatures. */
  public Declaration sameAs(String function) {
    target = function;
    return this;
  }

  public Declaration orCalled(String... synonyms) {
    help = requireNonNull(help).orCalled(synonyms);
    return this;
  }

  public void example(String expression, String result) {
    help = requireNonNull(help).withExample(expression, result);
  }

  /** The name of the function that the {@link #names} stand for. */
  public String target() {
    return target;
  }

  public List<String> names() {
    return help == null || help.synonyms().isEmpty() ? List.of(name) : help.names();
  }

  public List<Overload> overloads() {
    return overloads;
  }

  public Optional<Help> help() {
    return Optional.ofNullable(help);
  }
}
