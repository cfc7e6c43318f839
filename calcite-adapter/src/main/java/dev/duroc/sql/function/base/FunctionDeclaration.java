package dev.duroc.sql.function.base;

import static java.util.Objects.requireNonNull;

import dev.duroc.help.FunctionDoc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link FunctionFamily} says of one function: its signatures, its other names and its help.
 */
public final class FunctionDeclaration {
  private final Class<?> owner;
  private final String name;
  private final List<Overload> overloads = new ArrayList<>();
  private String target;
  private @Nullable FunctionDoc doc;

  FunctionDeclaration(Class<?> owner, String name, @Nullable FunctionDoc doc) {
    this.owner = owner;
    this.name = name;
    this.target = name;
    this.doc = doc;
  }

  /** Adds a signature, and names the static method that runs it. */
  public FunctionDeclaration runs(
      String method, List<TypeFamily> parameters, TypeFamily result, Overload.Trait... traits) {
    overloads.add(new Overload(name, parameters, result, Set.of(traits), owner, method));
    return this;
  }

  /** For each kind, adds a signature that takes one such value and gives one. */
  public FunctionDeclaration unary(String method, TypeFamily... kinds) {
    for (TypeFamily kind : kinds) {
      runs(method, List.of(kind), kind);
    }
    return this;
  }

  /** For each kind, adds a signature that takes two such values and gives one. */
  public FunctionDeclaration binary(String method, TypeFamily... kinds) {
    for (TypeFamily kind : kinds) {
      runs(method, List.of(kind, kind), kind);
    }
    return this;
  }

  /** Lets a call leave out up to so many of the last signature's arguments, as its method does. */
  public FunctionDeclaration optional(int count) {
    int last = overloads.size() - 1;
    Overload whole = overloads.get(last);
    for (int missing = 1; missing <= count; missing++) {
      List<TypeFamily> fewer = whole.parameters().subList(0, whole.parameters().size() - missing);
      overloads.add(
          last, new Overload(name, fewer, whole.result(), whole.traits(), owner, whole.method()));
    }
    return this;
  }

  /** Makes this another name for a function, in place of giving it signatures. */
  public FunctionDeclaration sameAs(String function) {
    target = function;
    return this;
  }

  public FunctionDeclaration orCalled(String... synonyms) {
    doc = requireNonNull(doc).orCalled(synonyms);
    return this;
  }

  public void example(String expression, String result) {
    doc = requireNonNull(doc).withExample(expression, result);
  }

  /** The name of the function that the {@link #names} stand for. */
  public String target() {
    return target;
  }

  public List<String> names() {
    return doc == null || doc.synonyms().isEmpty() ? List.of(name) : doc.names();
  }

  public List<Overload> overloads() {
    return overloads;
  }

  public Optional<FunctionDoc> doc() {
    return Optional.ofNullable(doc);
  }
}
