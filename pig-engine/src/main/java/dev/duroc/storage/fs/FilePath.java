package dev.duroc.storage.fs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.io.File;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An absolute path on some file system. As in Hadoop, and unlike in a URI, no character is escaped.
 *
 * @param authority the host and port, or the empty string
 * @param names the directories from the root down, then the last name; never {@code .} or {@code
 *     ..}
 */
public record FilePath(String scheme, String authority, ImmutableList<String> names)
    implements Serializable {
  /** What makes a path absolute: {@code hdfs://host:8020}, {@code file:} or just a slash. */
  private static final Pattern ROOT =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):(?://([^/]*)|(?=/))|(?=/)");

  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();

  /** A written path, taken apart: the directory that it starts from, and the steps from there. */
  public record Route(FilePath start, List<String> steps) {}

  public static FilePath of(Path local) {
    String path = local.toAbsolutePath().normalize().toString().replace(File.separatorChar, '/');
    return new FilePath("file", "", ImmutableList.copyOf(NAMES.split(path)));
  }

  public static FilePath of(URI uri) {
    return new FilePath(
        uri.getScheme(),
        requireNonNullElse(uri.getAuthority(), ""),
        ImmutableList.copyOf(NAMES.split(uri.getPath())));
  }

  /** The path that {@code written} names when this is the working directory. */
  public FilePath resolve(String written) {
    Route route = route(written);
    List<String> resolved = new ArrayList<>(route.start.names);
    for (String step : route.steps) {
      if (step.equals("..") && !resolved.isEmpty()) {
        resolved.remove(resolved.size() - 1);
      } else if (!step.equals("..") && !step.equals(".")) {
        resolved.add(step);
      }
    }
    return route.start.withNames(resolved);
  }

  public Route route(String typed) {
    String written =
        WINDOWS ? typed.replace('\\', '/').replaceFirst("^(?=[A-Za-z]:/)", "file:/") : typed;
    Matcher root = ROOT.matcher(written);
    if (!root.lookingAt()) {
      return new Route(this, NAMES.splitToList(written));
    }
    String newScheme = requireNonNullElse(root.group(1), scheme).toLowerCase(Locale.ROOT);
    String host = requireNonNullElse(root.group(2), "");
    String newAuthority = host.isEmpty() && newScheme.equals(scheme) ? authority : host;
    return new Route(
        new FilePath(newScheme, newAuthority, ImmutableList.of()),
        NAMES.splitToList(written.substring(root.end())));
  }

  /** The entry of this directory with exactly that name. */
  public FilePath child(String name) {
    return withNames(ImmutableList.<String>builder().addAll(names).add(name).build());
  }

  /** The directory that holds this path. The root is its own parent. */
  public FilePath parent() {
    return names.isEmpty() ? this : withNames(names.subList(0, names.size() - 1));
  }

  public String name() {
    return names.isEmpty() ? "" : names.get(names.size() - 1);
  }

  public boolean isLocal() {
    return scheme.equals("file");
  }

  /** Whether this is {@code directory} or lies somewhere below it. */
  public boolean startsWith(FilePath directory) {
    int depth = directory.names.size();
    return depth <= names.size()
        && names.subList(0, depth).equals(directory.names)
        && scheme.equals(directory.scheme)
        && authority.equals(directory.authority);
  }

  /** This path as someone whose working directory is {@code directory} would write it. */
  public String seenFrom(FilePath directory) {
    return startsWith(directory) && !equals(directory)
        ? String.join("/", namesBelow(directory))
        : toString();
  }

  public List<String> namesBelow(FilePath directory) {
    return names.subList(directory.names.size(), names.size());
  }

  public URI toUri() {
    try {
      return new URI(scheme, authority.isEmpty() ? null : authority, path(), null, null);
    } catch (URISyntaxException e) {
      throw StorageErrors.badPath(toString(), e.getReason());
    }
  }

  /** The same path in NIO's terms, which makes sense if it {@link #isLocal}. */
  public Path toLocal() {
    try {
      return new File(path()).toPath();
    } catch (InvalidPathException e) {
      throw StorageErrors.badPath(toString(), e.getReason());
    }
  }

  /** HDFS refuses even to look up a name with a colon, and Windows one with a wildcard. */
  public boolean isPossible() {
    CharMatcher refused = CharMatcher.anyOf(!isLocal() ? ":" : WINDOWS ? "*?" : "");
    return names.stream().noneMatch(refused::matchesAnyOf);
  }

  /** Hadoop's rule: scans pass over names that start with {@code _} or {@code .}. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("_");
  }

  /** The path in a spelling that means the same from any directory, on any file system. */
  public String withScheme() {
    return scheme + "://" + authority + path();
  }

  private String path() {
    return "/" + String.join("/", names);
  }

  private FilePath withNames(List<String> newNames) {
    return new FilePath(scheme, authority, ImmutableList.copyOf(newNames));
  }

  @Override
  public String toString() {
    return isLocal() ? path() : withScheme();
  }
}
