"""Real Samba and Solr servers for the demo, the tests and the benchmarks.

Start them only under scripts/in-lab, which gives them namespaces and a folder of their own.
"""
