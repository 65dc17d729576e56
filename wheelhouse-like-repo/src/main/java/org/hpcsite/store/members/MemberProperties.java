package org.hpcsite.store.members;

import java.util.Map;
import java.util.TreeMap;
import org.hpcsite.store.Store;
import org.hpcsite.store.TreeName;

/**
 * The properties through which a member's POM names a store and its trees, and so needs no edit.
 */
public final class MemberProperties {
  private MemberProperties() {}

  /** Returns what settings.xml gives a POM when this tree is the chosen one. */
  public static Map<String, String> of(Store store, TreeName tree) {
    Map<String, String> properties = ofStore(store);
    properties.putAll(choosing(tree.name(), tree.version(), tree.backend()));
    return properties;
  }

  static Map<String, String> ofStore(Store store) {
    // A folder's URI ends in a slash only once the folder exists.
    String url = store.repository().toUri().toString().replaceFirst("/$", "");
    return new TreeMap<>(Map.of("hpc.root", store.root().toString(), "hpc.repositoryUrl", url));
  }

  static Map<String, String> choosing(String project, String version, String backend) {
    return new TreeMap<>(Map.of(project + ".version", version, project + ".backend", backend));
  }
}
