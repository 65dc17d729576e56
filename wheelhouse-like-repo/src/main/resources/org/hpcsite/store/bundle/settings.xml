<?xml version="1.0" encoding="UTF-8"?>
<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
  <pluginGroups>
    <pluginGroup>org.hpcsite</pluginGroup>
  </pluginGroups>
</settings>
