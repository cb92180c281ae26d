import java.nio.charset.StandardCharsets;
import org.apache.solr.client.solrj.SolrClient;
import org.apache.solr.client.solrj.SolrRequest;
import org.apache.solr.client.solrj.impl.HttpJdkSolrClient;
import org.apache.solr.client.solrj.request.LukeRequest;
import org.apache.solr.client.solrj.request.QueryRequest;
import org.apache.solr.client.solrj.response.QueryResponse;
import org.apache.solr.common.SolrException;
import org.apache.solr.common.params.ModifiableSolrParams;

/** Drives the proxy with SolrJ 9 or 10. Takes a collection's URL and a user; reads the key. */
public class SolrjClient {
  private static String user;

  private static ModifiableSolrParams params(String... pairs) {
    var params = new ModifiableSolrParams().set("username", user);
    for (int i = 0; i < pairs.length; i += 2) {
      params.add(pairs[i], pairs[i + 1]);
    }
    return params;
  }

  private static QueryResponse ask(SolrClient solr, String path, String... pairs) throws Exception {
    var request = new QueryRequest(params(pairs), SolrRequest.METHOD.POST);
    request.setPath(path);
    return request.process(solr);
  }

  private static void say(String format, Object... values) {
    System.out.printf("> " + format + "%n", values);
  }

  private static void search(SolrClient solr) throws Exception {
    var found = solr.query(params("q", "report", "sort", "id asc", "facet", "true",
        "facet.field", "cat", "hl", "true", "hl.fl", "body"));
    var first = found.getResults().get(0);
    say("found %d first %s tokens %b", found.getResults().getNumFound(), first.get("id"),
        first.containsKey("allow_token_document"));
    say("facet %s", found.getFacetField("cat").getValues());
    say("snippet %s", found.getHighlighting().get("v1").get("body"));
    say("get %s %s", solr.getById("v1", params()).get("id"), solr.getById("h1", params()));
  }

  private static void suggest(SolrClient solr) throws Exception {
    var spelling = ask(solr, "/spell", "q", "merger", "spellcheck.extendedResults", "true",
        "spellcheck.collate", "true", "spellcheck.collateExtendedResults", "true",
        "spellcheck.maxCollationTries", "3").getSpellCheckResponse();
    say("spell %s collation %s hits %d", spelling.getFirstSuggestion("merger"),
        spelling.getCollatedResult(), spelling.getCollatedResults().get(0).getNumberOfHits());
    say("suggest %s",
        ask(solr, "/suggest", "suggest.q", "mer").getSuggesterResponse().getSuggestedTerms());
  }

  public static void main(String[] arguments) throws Exception {
    var key = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
    var builder = new HttpJdkSolrClient.Builder(arguments[0]).useHttp1_1(true);
    user = arguments[1];
    try (var solr = builder.withBasicAuthCredentials("frontend", key).build()) {
      search(solr);
      suggest(solr);
      say("ping %d", solr.ping().getStatus());
      var fields = new LukeRequest().process(solr).getFieldInfo();
      say("luke %s tokens %b", fields.get("body").getType(),
          fields.containsKey("allow_token_document"));
      try {
        solr.query(params("q", "*:*", "sort", "nosuch asc"));
      } catch (SolrException error) {
        say("error %d %b", error.code(), error.getMessage().contains("nosuch"));
      }
    }
  }
}
