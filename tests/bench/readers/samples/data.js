window.BENCHMARK_DATA = {
  "lastUpdate": 1772418600000,
  "entries": {
    "Pack": [
      {"commit": {"id": "aaa"}, "date": 1772332200000, "tool": "go",
       "benches": [{"name": "pack", "value": 100, "unit": "ns/op\t 16 B/op"}]},
      {"commit": {"id": "bbb"}, "date": 1772418600000, "tool": "go",
       "benches": [{"name": "pack", "value": 101, "unit": "ns/op"},
                   {"name": "pack - allocs/op", "value": 1, "unit": "allocs/op"}]}
    ],
    "Others": [
      {"commit": {"id": "bbb"}, "date": 1772418600000, "tool": "pytest",
       "benches": [{"name": "test_pack", "value": 500, "unit": "iter/sec"},
                   {"name": "requests", "value": 900, "unit": "ops/sec"},
                   {"name": "heap", "value": 2, "unit": "MiB"}]}
    ]
  }
}
