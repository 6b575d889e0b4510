name: Recipe or scorecard report
description: The report of write_report(), to edit.
create_dir: false
