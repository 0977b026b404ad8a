// Thrust's algorithms and CUB's device-wide ones, after their headers. An
// output whose length depends on the data has no count.
#include "evaluator/library/rows/Rows.h"

namespace cudatidy {
namespace {

constexpr auto Shorthands = std::to_array<Shorthand>({
    {"items", "first last", "returns((last - first) / elementBytes(first))"},
});

constexpr auto Thrust = std::to_array<Row>({
    {"thrust::{all_of,any_of,none_of,count,count_if,find,find_if,find_if_not} "
     "thrust::{is_sorted,max_element,min_element,minmax_element,reduce} "
     "thrust::transform_reduce",
     "", "reads(first, items(first, last))"},
    {"thrust::{lower_bound,upper_bound,binary_search}", "", R"(
       reads(first, items(first, last));
       n = items(?values_first, ?values_last);
       reads(?values_first, n); writes(?output, n);
       if (given(n)) writes(result, n))"},
    {"thrust::{fill,generate,sequence,tabulate,uninitialized_fill}", "",
     "writes(first, items(first, last))"},
    {"thrust::{fill_n,generate_n}", "", "writes(first, n)"},
    // The functor may or may not change the elements.
    {"thrust::for_each", "",
     "reads(first, items(first, last)); forgets(first)"},
    {"thrust::for_each_n", "", "reads(first, n); forgets(first)"},
    {"thrust::{,stable_}{sort,partition} "
     "thrust::{reverse,remove,remove_if,unique} "
     "thrust::{replace,replace_if}",
     "", "n = items(first, last); updates(first, n); reads(?stencil, n)"},
    {"thrust::{,stable_}sort_by_key thrust::unique_by_key", "", R"(
       n = items(keys_first, keys_last);
       updates(keys_first, n); updates(values_first, n))"},
    {"thrust::{copy,adjacent_difference,transform,reverse_copy} "
     "thrust::{,transform_}{inclusive,exclusive}_scan",
     "", "n = items(first, last); reads(first, n); writes(result, n)"},
    {"thrust::copy_n", "", "reads(first, n); writes(result, n)"},
    {"thrust::{copy_if,remove_copy,remove_copy_if,unique_copy,transform_if}",
     "",
     "n = items(first, last); reads(first, n); reads(?stencil, n); "
     "writes(result)"},
    {"thrust::transform thrust::{inclusive,exclusive}_scan_by_key", "",
     "n = items(first1, last1); reads(first1, n); reads(first2, n); "
     "writes(result, n)"},
    {"thrust::transform_if", "", R"(
       n = items(first1, last1);
       reads(first1, n); reads(first2, n); reads(stencil, n); writes(result))"},
    {"thrust::{equal,inner_product}", "",
     "n = items(first1, last1); reads(first1, n); reads(first2, n)"},
    {"thrust::merge", "", R"(
       m = items(first1, last1); n = items(first2, last2);
       reads(first1, m); reads(first2, n); writes(result, m + n))"},
    {"thrust::gather", "", R"(
       n = items(map_first, map_last);
       reads(map_first, n); reads(input_first); writes(result, n))"},
    {"thrust::scatter", "", R"(
       n = items(first, last);
       reads(first, n); reads(map, n); writes(given(?output) ? ?output : result))"},
    {"thrust::reduce_by_key", "", R"(
       n = items(keys_first, keys_last);
       reads(keys_first, n); reads(values_first, n);
       writes(keys_output); writes(values_output))"},
});

constexpr auto Cub = std::to_array<Row>({
    {"cub::DeviceReduce::{Reduce,Sum,Min,Max,ArgMin,ArgMax,TransformReduce}",
     "", R"(
       reads(d_in, num_items); writes(?d_out, 1);
       writes(?d_min_out, 1); writes(?d_max_out, 1); writes(?d_index_out, 1))"},
    {"cub::DeviceReduce::ReduceByKey", "", R"(
       reads(d_keys_in, num_items); reads(d_values_in, num_items);
       writes(d_unique_out); writes(d_aggregates_out); writes(d_num_runs_out, 1))"},
    {"cub::DeviceScan::*", "", R"(
       reads(?d_in, num_items); reads(?d_keys_in, num_items);
       reads(?d_values_in, num_items); updates(?d_data, num_items);
       writes(?d_out, num_items); writes(?d_values_out, num_items))"},
    {"cub::Device{RadixSort,SegmentedRadixSort,SegmentedSort}::*", "", R"(
       reads(?d_keys_in, num_items); reads(?d_values_in, num_items);
       writes(?d_keys_out, num_items); writes(?d_values_out, num_items);
       reads(?d_begin_offsets, ?num_segments); reads(?d_end_offsets, ?num_segments))"},
    {"cub::DeviceMergeSort::*", "", R"(
       updates(?d_keys, num_items); updates(?d_items, num_items);
       reads(?d_input_keys, num_items); reads(?d_input_items, num_items);
       writes(?d_output_keys, num_items); writes(?d_output_items, num_items))"},
    {"cub::DeviceSegmentedReduce::*", "", R"(
       reads(d_in); writes(d_out, num_segments);
       reads(?d_begin_offsets, num_segments); reads(?d_end_offsets, num_segments))"},
    {"cub::DeviceSelect::*", "", R"(
       reads(?d_in, num_items); reads(?d_flags, num_items); updates(?d_data, num_items);
       reads(?d_keys_in, num_items); reads(?d_values_in, num_items);
       writes(?d_out); writes(?d_keys_out); writes(?d_values_out);
       writes(d_num_selected_out, 1))"},
    {"cub::DevicePartition::*", "", R"(
       reads(d_in, num_items); reads(?d_flags, num_items); writes(?d_out, num_items);
       writes(?d_first_part_out); writes(?d_second_part_out); writes(?d_unselected_out);
       writes(d_num_selected_out, given(?d_unselected_out) ? 2 : 1))"},
    {"cub::DeviceRunLengthEncode::*", "", R"(
       reads(d_in, num_items); writes(?d_unique_out); writes(?d_counts_out);
       writes(?d_offsets_out); writes(?d_lengths_out); writes(d_num_runs_out, 1))"},
    {"cub::DeviceAdjacentDifference::Subtract{Left,Right}", "",
     "updates(d_input, num_items)"},
    {"cub::DeviceAdjacentDifference::Subtract{Left,Right}Copy", "",
     "reads(d_input, num_items); writes(d_output, num_items)"},
    {"cub::DeviceHistogram::Histogram{Even,Range}", "", R"(
       reads(d_samples, ?num_samples); reads(?d_levels, num_levels);
       writes(d_histogram, num_levels - 1))"},
    // The arrays with an entry for each channel are the host's.
    {"cub::DeviceHistogram::MultiHistogram{Even,Range}", "", R"(
       reads(d_samples, ?num_pixels); writes(d_histogram[0], num_levels[0] - 1))"},
    {"cub::DeviceMerge::MergeKeys", "", R"(
       reads(keys_in1, num_keys1); reads(keys_in2, num_keys2);
       writes(keys_out, num_keys1 + num_keys2))"},
    {"cub::DeviceMerge::MergePairs", "", R"(
       reads(keys_in1, num_pairs1); reads(values_in1, num_pairs1);
       reads(keys_in2, num_pairs2); reads(values_in2, num_pairs2);
       writes(keys_out, num_pairs1 + num_pairs2); writes(values_out, num_pairs1 + num_pairs2))"},
    {"cub::DeviceFor::*", "", R"(
       reads(?first, given(?last) ? items(?first, ?last) : ?num_items); forgets(?first))"},
    {"cub::DeviceTransform::*", "",
     "reads(?input, num_items); writes(output, num_items)"},
});

} // namespace

RowSet thrustRows() { return {Vendor::Thrust, Thrust, Shorthands}; }
RowSet cubRows() { return {Vendor::Cub, Cub}; }

} // namespace cudatidy
