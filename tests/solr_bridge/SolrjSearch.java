import org.apache.solr.client.solrj.SolrClient;
import org.apache.solr.client.solrj.SolrRequest.METHOD;
import org.apache.solr.common.params.ModifiableSolrParams;

/** Searches by GET and POST with SolrJ's Jetty client (cleartext HTTP/2) and its JDK client (h2c upgrade). */
public class SolrjSearch {
    public static void main(String[] arguments) throws Exception {
        var query = new ModifiableSolrParams().set("q", arguments[2]).set("defType", "edismax").set("qf", "title text");
        // Solr 10 renamed the Jetty client.
        String jetty = SolrClient.class.getResource("jetty/HttpJettySolrClient.class") == null
                ? "impl.Http2SolrClient" : "jetty.HttpJettySolrClient";
        for (String name : new String[] {jetty, "impl.HttpJdkSolrClient"}) {
            Class<?> type = Class.forName("org.apache.solr.client.solrj." + name + "$Builder");
            Object builder = type.getConstructor(String.class).newInstance(arguments[0]);
            try (SolrClient client = (SolrClient) type.getMethod("build").invoke(builder)) {
                for (METHOD method : new METHOD[] {METHOD.GET, METHOD.POST}) {
                    for (var document : client.query(arguments[1], query, method).getResults()) {
                        System.out.println("id " + document.getFieldValue("id"));
                    }
                }
            }
        }
    }
}
