package dev.duroc.catalog;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import dev.duroc.algebra.RelNodes;
import dev.duroc.diagnostic.Cancellation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of a table: a tree of {@code key=value} folders, or those that the files of a glob
 * are in.
 *
 * @param root the top of the tree, or null for a glob
 * @param sample some or all of the partitions, from which the table's columns are inferred
 * @param values the values of each key that were seen on the way to the sample
 * @param complete whether the sample is of every file
 * @param count roughly how many partitions there are
 */
record Partitioning(
    @Nullable String root,
    List<String> keys,
    List<Partition> sample,
    List<Set<String>> values,
    boolean complete,
    long count) {
  /** The values of the keys, and the files that have them, each with its full path as its name. */
  record Partition(List<@Nullable String> values, List<DataDirectory.Entry> files) {}

  /** How many partitions are sampled, from both ends: columns are usually added over time. */
  static final int SAMPLED_PARTITIONS = 32;

  private static final int SAMPLED_FILES = 4;

  /** Samples a folder's partitions, if it has any or some keys are declared. */
  static Optional<Partitioning> ofFolder(
      DataDirectory directory, String root, List<String> declaredKeys, int partitions) {
    List<String> keys = keysUnder(directory, root);
    if (!declaredKeys.isEmpty()
        && !keys.isEmpty()
        && !String.join("/", keys).equalsIgnoreCase(String.join("/", declaredKeys))) {
      throw CatalogErrors.otherPartitions(root, keys, declaredKeys);
    }
    List<String> used = declaredKeys.isEmpty() ? keys : declaredKeys;
    return used.isEmpty()
        ? Optional.empty()
        : Optional.of(new Walk(directory, used, values -> true).sample(root, partitions));
  }

  /** Finds the partitions of a glob's files, if all have the same keys below its first wildcard. */
  static Optional<Partitioning> ofGlob(String glob, List<DataDirectory.Entry> files) {
    int wildcard = CharMatcher.anyOf("*?[{").indexIn(glob);
    int fixedFolders = StringUtils.countMatches(glob.substring(0, Math.max(0, wildcard)), '/');
    ListMultimap<List<PartitionName>, DataDirectory.Entry> groups =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (DataDirectory.Entry file : wildcard < 0 ? List.<DataDirectory.Entry>of() : files) {
      groups.put(
          Util.skipLast(Splitter.on('/').splitToList(file.name())).stream()
              .skip(fixedFolders)
              .flatMap(folder -> PartitionName.parse(folder).stream())
              .toList(),
          file);
    }
    List<List<String>> keys =
        groups.keySet().stream()
            .map(names -> Lists.transform(names, PartitionName::key))
            .distinct()
            .toList();
    if (keys.size() != 1 || keys.get(0).isEmpty()) {
      return Optional.empty();
    }
    List<Partition> all =
        groups.keySet().stream()
            .map(
                names ->
                    new Partition(
                        names.stream().<@Nullable String>map(PartitionName::value).toList(),
                        groups.get(names)))
            .toList();
    List<Set<String>> values =
        IntStream.range(0, keys.get(0).size())
            .mapToObj(
                level ->
                    all.stream()
                        .flatMap(partition -> Stream.ofNullable(partition.values().get(level)))
                        .collect(toSet()))
            .toList();
    return Optional.of(
        new Partitioning(null, keys.get(0), all, values, /* complete= */ true, all.size()));
  }

  /** Lists the partitions that are there now. A folder whose values are rejected is not entered. */
  List<Partition> list(DataDirectory directory, Predicate<List<@Nullable String>> accepts) {
    return root == null
        ? sample.stream().filter(partition -> accepts.test(partition.values())).toList()
        : directory.betweenCommits(
            view -> new Walk(view, keys, accepts).sample(root, Integer.MAX_VALUE).sample());
  }

  /** The keys on the longest path down from a folder's first partitions. */
  private static List<String> keysUnder(DataDirectory directory, String folder) {
    List<String> longest = List.of();
    List<String> names =
        visibleNames(directory, folder).stream()
            .filter(name -> PartitionName.parse(name).isPresent())
            .filter(
                name -> FileNames.stem(name).isEmpty() || directory.isFolder(folder + "/" + name))
            .toList();
    for (String name : names.size() <= 2 ? names : List.of(names.get(0), Util.last(names))) {
      if (StringUtils.countMatches(folder, '=') < TableFiles.MAX_DEPTH
          && directory.isFolder(folder + "/" + name)) {
        List<String> keys =
            RelNodes.concat(
                List.of(PartitionName.parse(name).orElseThrow().key()),
                keysUnder(directory, folder + "/" + name));
        longest = keys.size() > longest.size() ? keys : longest;
      }
    }
    return longest;
  }

  private static List<String> visibleNames(DataDirectory directory, String folder) {
    return directory.names(folder).stream()
        .filter(name -> !FileNames.isHidden(name))
        .sorted()
        .toList();
  }

  /** One walk of the tree. */
  private static final class Walk {
    private final DataDirectory directory;
    private final List<String> keys;
    private final Predicate<List<@Nullable String>> accepts;
    private final List<Partition> found = new ArrayList<>();
    private final List<Set<String>> values;
    private boolean complete = true;
    private double count;

    Walk(DataDirectory directory, List<String> keys, Predicate<List<@Nullable String>> accepts) {
      this.directory = directory;
      this.keys = keys;
      this.accepts = accepts;
      this.values = keys.stream().<Set<String>>map(key -> new HashSet<>()).toList();
    }

    Partitioning sample(String root, int partitions) {
      visit(root, List.of(), partitions, 1);
      return new Partitioning(root, keys, found, values, complete, Math.round(count));
    }

    /**
     * Visits at most {@code budget} partitions of a folder that stands for {@code share} like it.
     */
    private void visit(String folder, List<@Nullable String> leading, int budget, double share) {
      Cancellation.check();
      if (leading.size() == keys.size()) {
        List<DataDirectory.Entry> files = TableFiles.filesOfPartition(directory, folder);
        int kept =
            budget > SAMPLED_PARTITIONS ? files.size() : Math.min(files.size(), SAMPLED_FILES);
        complete &= kept == files.size();
        count += share * Math.max(1, (double) files.size() / Math.max(1, kept));
        found.add(new Partition(leading, files.subList(0, kept)));
        return;
      }
      List<Map.Entry<String, List<@Nullable String>>> children = childrenOf(folder, leading);
      int size = children.size();
      int taken = Math.min(size, budget);
      complete &= taken == size;
      for (int i = 0; i < taken; i++) {
        Map.Entry<String, List<@Nullable String>> child =
            children.get(i < taken / 2 ? i : size - taken + i);
        visit(
            folder + "/" + child.getKey(),
            child.getValue(),
            budget > SAMPLED_PARTITIONS ? budget : budget / taken,
            share * size / taken);
      }
    }

    private List<Map.Entry<String, List<@Nullable String>>> childrenOf(
        String folder, List<@Nullable String> leading) {
      String key = keys.get(leading.size());
      List<Map.Entry<String, List<@Nullable String>>> children = new ArrayList<>();
      for (String name : visibleNames(directory, folder)) {
        PartitionName partition =
            PartitionName.parse(name)
                .filter(parsed -> parsed.key().equalsIgnoreCase(key))
                .orElse(null);
        if (partition == null && !FileNames.isStray(name)) {
          throw CatalogErrors.outsidePartitions(folder + "/" + name, key);
        } else if (partition != null && !name.endsWith("_$folder$")) {
          List<@Nullable String> longer = new ArrayList<>(leading);
          longer.add(partition.value());
          Optional.ofNullable(partition.value()).ifPresent(values.get(leading.size())::add);
          if (accepts.test(longer)) {
            children.add(Map.entry(name, longer));
          }
        }
      }
      return children;
    }
  }
}
