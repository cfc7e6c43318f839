package dev.duroc.sql.function.base;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.duroc.help.FunctionDoc;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one function in a {@link FunctionFamily}: its signatures, synonyms and help.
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

  /** Adds a signature, and names the static method that implements it. */
  public FunctionDeclaration implementedBy(
      String method, List<TypeFamily> parameters, TypeFamily result, Overload.Trait... traits) {
    overloads.add(new Overload(name, parameters, result, Set.of(traits), owner, method));
    return this;
  }

  /** For each type family, adds a signature that takes one value of that family and returns one. */
  public FunctionDeclaration unary(String method, TypeFamily... families) {
    for (TypeFamily family : families) {
      implementedBy(method, List.of(family), family);
    }
    return this;
  }

  /**
   * For each type family, adds a signature that takes two values of that family and returns one.
   */
  public FunctionDeclaration binary(String method, TypeFamily... families) {
    for (TypeFamily family : families) {
      implementedBy(method, List.of(family, family), family);
    }
    return this;
  }

  /**
   * Makes the last {@code count} arguments of the latest signature optional. Its method must have
   * matching overloads.
   */
  public FunctionDeclaration optional(int count) {
    int last = overloads.size() - 1;
    Overload full = overloads.get(last);
    for (int missing = 1; missing <= count; missing++) {
      List<TypeFamily> fewer = full.parameters().subList(0, full.parameters().size() - missing);
      Set<Overload.Trait> traits = Sets.difference(full.traits(), Set.of(Overload.Trait.VARIADIC));
      overloads.add(last, new Overload(name, fewer, full.result(), traits, owner, full.method()));
    }
    return this;
  }

  /** Makes this a synonym of another function, instead of giving it signatures of its own. */
  public FunctionDeclaration sameAs(String function) {
    target = function;
    return this;
  }

  public FunctionDeclaration orCalled(String... synonyms) {
    doc = requireNonNull(doc).withSynonyms(synonyms);
    return this;
  }

  public void example(String expression, String result) {
    doc = requireNonNull(doc).withExample(expression, result);
  }

  /** The name of the function that the {@link #names} resolve to. */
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
