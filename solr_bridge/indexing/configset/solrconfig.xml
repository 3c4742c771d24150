<?xml version="1.0" encoding="UTF-8"?>
<config>
  <luceneMatchVersion>9.4</luceneMatchVersion>
  <codecFactory class="solr.SchemaCodecFactory"/>
  <updateHandler class="solr.DirectUpdateHandler2">
    <updateLog/>
    <autoCommit>
      <maxTime>60000</maxTime>
      <openSearcher>true</openSearcher>
    </autoCommit>
  </updateHandler>
  <!-- There is no /select and no /query, so no sidecar can serve this collection, under any name or alias. -->
  <requestHandler name="/thicket-companion" class="solr.SearchHandler"/>
</config>
