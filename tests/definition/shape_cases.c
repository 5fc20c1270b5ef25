#include "definition/shape_cases.h"

const char *const shape_cases[] = {
    /* Element-wise */
    ("ElementWiseAbs,ElementWiseAsin,ElementWiseAtan,ElementWiseCeil,ElementWiseCos,"
     "ElementWiseExp,ElementWiseFloor,ElementWiseLog,ElementWiseNeg,ElementWiseNot,"
     "ElementWiseRound,ElementWiseRsqrt,ElementWiseSign,ElementWiseSin,ElementWiseSoftplus,"
     "ElementWiseSquareRoot f32[2,3] -> f32[2,{3|4}]"),
    ("Cast,Convert,Dequantize,Elu,Gelu,HardSwish,Logit,Quantize,Relu,Relu1,Relu6,Sigmoid,Softmax,"
     "Tanh f32[2,3] -> f32[2,{3|3,1}]"),
    "IsInf,IsNan f32[2,3] -> bool[{2|3},3]",
    ("ElementWiseAdd,ElementWiseAnd,ElementWiseDivide,ElementWiseEqual,ElementWiseFloorDiv,"
     "ElementWiseFmod,ElementWiseGreater,ElementWiseGreaterEqual,ElementWiseLess,"
     "ElementWiseLessEqual,ElementWiseMaximum,ElementWiseMinimum,ElementWiseMod,"
     "ElementWiseMultiply,ElementWiseNotEqual,ElementWiseOr,ElementWisePower,"
     "ElementWiseSquaredDifference,ElementWiseSubtract,ElementWiseXor i32[2,1,3] i32[4,{3|2}] -> "
     "i32[2,{4|1},3]"),
    "ElementWiseBinary f32[3] f32[2,1] -> f32[{2,3|1,2,3}] operation={ADD|20}",
    "ElementWiseBinary f32[0,3] f32[3] -> f32[{1|0},3] operation=ADD",
    "ElementWiseBinary f32[2,3?] f32[2,4?] -> f32[2,{4|3}?] operation=ADD",
    "ElementWiseSelect bool[2,1] f32[3] f32[{1|2}] -> f32[2,{3|1}]",
    "ElementWiseUnary f32[{2||input-rank}] -> f32[{2|3}] operation=ABS",
    "ElementWiseNeuron f32[2] -> f32[{2|3}] operation=SOFTPLUS beta={1|0}",
    "ReluMinMax f32[2] -> f32[{2|3}] min_value={0|7} max_value=6",
    ("Convert uq8[2]{:input||parameter-range} -> uq16[2]{:output||parameter-range} "
     "dynamic_input_data=1 dynamic_output_data=1"),
    "Logit f32[2] f32[{1|2}] -> f32[2]",
    "Prelu f32[2,3] f32[{2,1|2}] -> f32[2,{3|4}]",
    "Prelu f32[2,3] f32[{3|1,1,3}] -> f32[2,3]",
    "LogSoftmax,CumulativeSum,L2Norm f32[2,3] -> f32[2,{3|4}] axis={1|2}",
    "MaskedSoftmax f32[2,3,4,5] f32[2,{5|4}] -> f32[2,3,4,{5|6}]",
    "MaskedSoftmax f32[2,3,{5|4},5] f32[2,2] -> f32[2,3,5,5] mode=COMPRESSED",
    /* Normalization */
    "Batchnorm f32[2,3] f32[{3|2}] f32[{3|1}] -> f32[2,{3|4}]",
    "LayerNorm,RmsNorm f32[2,3,4] f32[{3,4|4,3}] f32[{1|3}] -> f32[2,3,{4|5}] axes={[1,2]|[]}",
    "L2Norm f32[2,3] -> f32[2,3] axis=9 axes={[1]|[1,1]}",
    "GroupNorm f32[1,2,6] f32[{6|3}] -> f32[1,2,{6|3}] epsilon=1 group={3|4|input-shape}",
    ("InstanceNorm f32[{1,2,6|2,6|input-rank}] f32[{6|3}] -> f32[1,2,{6|3}] mode={RMS|MU_SIGMA} "
     "region=ACROSS_ALL"),
    "Lrn f32[{1,2,2,3|2,2,3}] -> f32[1,2,2,{3|4}] radius=1 region=WITHIN_CHANNEL",
    /* Windows */
    ("Conv1d f32[1,9,4] f32[3,{2|4},6] f32[{6|4}] -> f32[1,{4|5},6] stride={2|0} pad_amount=[1,1] "
     "group=2 dilation=2"),
    ("Conv2d f32[1,{8|1},7,{4|5}] f32[3,2,2,{6|7}] -> f32[1,4,{6|7},{6|4}] stride=[2,1] "
     "pad_amount=[[0,1],[0,0]] group=2"),
    ("Conv3d f32[1,4,5,6,2] f32[1,2,3,{2|1},8] -> f32[1,4,{4|5},4,8] stride=[1,1,1] "
     "pad_amount=[[0,0],[0,0],[0,0]]"),
    "DepthWiseConv1d f32[1,9,4] f32[3,{1|4},8] -> f32[1,{7|9},8] stride=1 pad_amount=[0,0]",
    ("DepthWiseConv2d f32[1,5,5,{4|3}] f32[3,3,1,8] -> f32[1,1,{3|1},8] stride=[1,1] "
     "pad_amount=[[0,0],[0,0]] dilation=[2,1]"),
    ("TransposeConv1d f32[1,3,4] f32[3,{4|2},3] f32[{6|3}] -> f32[1,{6|7},6] stride=2 "
     "pad_amount=[1,1] group=2 output_padding={1|2}"),
    ("TransposeConv2d f32[1,3,3,4] f32[3,2,4,8] -> f32[1,{7|8},{4|3},8] stride=[2,1] "
     "pad_amount=[[0,0],[0,0]] group={1|3|input-shape}"),
    ("TransposeConv3d f32[1,2,2,2,4] f32[2,2,2,4,8] -> f32[1,{4|3},3,3,8] stride=[1,1,1] "
     "pad_amount=[[0,0],[0,0],[0,0]] dilation=[2,1,1]"),
    "Correlation1D f32[1,2,8,3] f32[1,2,{8|7},3] -> f32[1,2,8,{5|4}] displacement=2 shift=0",
    ("L2Pool2d,PoolAvg2d,PoolMax2d f32[1,5,{5|1},3] -> f32[1,{2|3},2,{3|4}] filter_size=[2,2] "
     "stride=[2,2] pad_amount=[[0,0],[0,0]]"),
    ("PoolAvg3d,PoolMax3d f32[1,5,4,4,3] -> f32[1,{3|2},2,2,3] filter_size=[2,2,2] stride=[2,2,2] "
     "pad_amount=[[0,0],[0,0],[0,0]] rounding_mode=CEIL"),
    ("Im2Col f32[1,4,5,3] -> f32[1,{18|6},{9|12}] kernel_size=[2,3] stride=[1,1] "
     "pad_amount=[[0,0],[0,0]]"),
    ("Col2Im f32[1,{18|6},{9|12}] -> f32[{1|2},4,5,3] kernel_size=[2,3] stride=[1,1] "
     "pad_amount=[[0,0],[0,0]]"),
    ("ExtractPatches f32[1,7,7,2] -> f32[1,{2|3},3,{12|6}] size=[3,2] stride=[2,2] rate=[2,1] "
     "padding=VALID"),
    ("ExtractPatches f32[1,7,7,2] -> f32[1,{4|3},4,12] size=[3,2] stride=[2,2] rate=[2,1] "
     "padding=SAME"),
    /* Matrix products */
    "FullyConnected f32[2,{3,4|5,1}] f32[5,6] f32[{5|6}] -> f32[{4|2},5]",
    "FullyConnected f32[2,{3,4|2,6}] f32[5,4] -> f32[2,{3,5|15}] keep_dims=1",
    "FullyConnected f32[4] f32[5,4] -> f32[{5|4}]",
    "MatMul f32[2,1,3,4] f32[5,{4|3},6] f32[{6|3}] -> f32[2,{5|1},3,6]",
    "MatMul f32[2,4,3] f32[{2|3},6,4] -> f32[2,{3,6|6,3}] transpose_in0=1 transpose_in1=1",
    /* Reductions */
    ("ReduceMax,ReduceMean,ReduceMin,ReduceProd,ReduceSum,ReduceSumSquare f32[2,3,4] -> "
     "f32[{3|1,3,1}] axes={[2,0]|[3]}"),
    "ReduceSum f32[2,3] -> f32[{1|}] axes={[0,1]|[]}",
    "ReduceSumSquare f32[] -> f32[{|2}] axes=[0]",
    "Argmax,Argmin f32[2,3] -> i32[2,{1|3}] axis=1 keep_dims=1",
    "Moments f32[2,3] -> f32[{2|3}] f32[{2|2,1}] axes={[1]|[-1]} keep_dims=0",
    "TopK f32[2,5] -> f32[2,{3|5}] u32[2,{3|5}] k={3|6}",
    /* Layout */
    "Reshape f32[2,6] -> f32[3,{4|5}]",
    "Reshape f32[2,6?] {i32[1]|-|operand-count} -> f32[12?]",
    "Reshape f32[2,6?] i32[{1|2}] -> f32[12?]",
    "Squeeze f32[1,3,1] -> f32[{3|3,1}]",
    "Squeeze f32[{1|2},3,1] -> f32[{3,1|3}] axes=[0]",
    "Squeeze f32[1,3,1] -> f32[{3,1|1,1}] axes=?",
    "ExpandDims f32[2,3] -> f32[{2,3,1|1,2,3}] axis={2|3}",
    "ExpandDims f32[2,3] -> f32[{1,2,3,1|1,1,2,3}] axes={[3,0]|[4,0]}",
    "Transpose f32[2,3,4] -> f32[{4,2,3|3,4,2}] perm={[2,0,1]|[2,0,0]}",
    "Tile f32[2,3] -> f32[{4|2},9] multiples=[2,3]",
    "Pad f32[3,3] -> f32[{6|5},3] scheme=MIRROR_REFLECT pad_amount=[[{1,2|0,3}],[0,0]]",
    "ChannelShuffle f32[2,6] -> f32[2,{6|7}] num_groups={3|4|input-shape}",
    "DepthToSpace f32[1,2,2,{12|13}] -> f32[1,4,{6|4},2] block_size=[2,3]",
    "SpaceToDepth f32[1,4,{6|7},2] -> f32[1,2,2,{12|8}] block_size=[2,3]",
    "BatchToSpace f32[{12|13},2,2,1] -> f32[2,{3|4},6,1] block_size=[2,3] crops=[[1,0],[0,0]]",
    "SpaceToBatch f32[2,{3|4},6,1] -> f32[{12|6},2,2,1] block_size=[2,3] pad_amount=[[1,0],[0,0]]",
    "Shape f32[2,3,4] -> u32[{2|3}] start=1 end={3|1}",
    "ConstantOfShape u32[{2|3}] -> f32[2,3] value=1",
    "RandomNormalLike,RandomUniformLike u32[2]:data=[2,3] -> f32[2,{3|4}]",
    /* Joining and cutting */
    "Concat f32[2,3] f32[{2|3},4] f32[{2,1|2}] -> f32[2,{8|7}]",
    "Pack f32[2,3] f32[2,{3|4}] -> f32[2,{2,3|3,2}] axis=1",
    "UnPack f32[2,3] -> f32[{3|2}] {f32[3]||operand-count} axis=0",
    ("Split f32[2,9] -> f32[2,2] f32[2,{3|5}] {f32[2,4]||operand-count} axis=1 "
     "split_index={[2,5]|[5,2]}"),
    "Split f32[9] -> f32[2] f32[7] axis=0 split_index={[2]|[9]}",
    "StridedSlice f32[9,5] -> f32[{3|2},5] ranges=[[1,{8|10},{3|0}],[4,-1,-1]]",
    ("StridedSlice f32[9,5] -> f32[1,{9|1}] ranges=[[0,0,1],[7,7,1],[{2|-2},0,1]] begin_mask=2 "
     "end_mask=2 shrink_axes=4 new_axes_mask={1|0}"),
    /* Indexing */
    "Gather f32[2,3,4] i32[5,6] -> f32[2,{5,6|3},4] axis={1|-1}",
    "GatherElements f32[2,3] i32[{2,7|7}] -> f32[2,{7|3}] axis=1",
    "ScatterElements f32[2,3] i32[1,3] f32[{1|2},3] -> f32[{2|1},3]",
    "GatherNd f32[2,3,4] i32[{2|3},5,{1|3}] -> f32[2,5,{4|3}] batch_dims=1",
    "GatherNd f32[2,3,4] i32[2,2] -> f32[2,4] batch_dims={0|2}",
    "ScatterNd f32[2,3,4] i32[5,{2|4}] f32[{5|6},{4|3}] -> f32[2,3,{4|5}]",
    "OneHot i32[2,3] -> f32[2,3,{4|5}] depth=4 {on_value=1||missing-parameter} off_value=0",
    "NonZero f32[2,3] -> i32[6,{2|3}]",
    "BatchPermutation f32[4,3] i32[{2|5}] -> f32[{2|4},3]",
    "CreateSparse i32[5,{2|4}] f32[5,{4|3}] -> f32[2,3,4]:sparse",
    "GetSparseIndices f32[2,3,4]:sparse -> i32[5,{2|4}]",
    "GetSparseValues f32[2,3,4]:sparse -> f32[5,{4|3}]",
    "SparseToDense f32[2,3]{:sparse||sparsity} -> f32[2,{3|4}]",
    /* Images */
    "Resize f32[1,2,2,3] -> f32[1,5,7,{3|4}]",
    ("ResizeBilinear,ResizeNearestNeighbor f32[1,2,2,3] -> f32[{1|2},5,7,3] align_corners=1 "
     "half_pixel_centers={0|1}"),
    "GridSample f32[1,2,2,3] f32[1,5,7,{2|3}] -> f32[1,5,{7|2},3]",
    "CropAndResize f32[1,8,8,3] f32[5,{4|5}] i32[{5|1}] -> f32[5,2,{3|2},3] resize_dims=[2,3]",
    ("RoiAlign,RoiPooling f32[1,8,8,3] f32[5,4] u32[{5|1}] -> f32[{5|1},2,2,3] "
     "img_size_ratio=[1,1]"),
    "ExtractGlimpse f32[2,8,8,3] f32[{2|1},2] -> f32[2,{4|5},5,3] size=[4,5]",
    "ImageProjectionTransform f32[1,8,8,3] f32[{8|9}] -> f32[1,{8|9},8,3]",
    "ArgbToRgb u8[1,2,2,{4|3}] -> u8[1,2,2,{3|4}] reverse_output=0",
    "Nv12ToRgb,Nv21ToRgb u8[1,36] -> u8[1,4,{6|9},3] output_order=RGB",
    /* Detection */
    ("NonMaxSuppression f32[2,5,4] f32[2,3,{5|4}] -> i32[{30|54},3] u32[{2|1}] "
     "iou_threshold={0.5|1.5} max_boxes_selected=9"),
    ("MultiClassNms f32[1,8,4] f32[1,{8|7},2] f32[1,8,3] -> f32[1,5,4] f32[1,{5|6}] i32[1,5] "
     "u32[1] {f32[1,5,3]||operand-count} iou_threshold=0.5"),
    ("MultiClassNms f32[1,8,4] f32[1,8,2] f32[1,8,3] -> f32[1,5,4] f32[1,5] i32[1,5] u32[1] "
     "f32[1,5,{3|4}] iou_threshold=0.5"),
    ("CombinedNms f32[1,8,{3|2},4] f32[1,8,3] -> f32[1,{6|9},4] f32[1,6] f32[1,6] u32[1] "
     "iou_threshold=0.5 max_boxes_per_class=2 max_total_boxes=9 pad_per_class={1|0|output-shape}"),
    ("DetectionOutput f32[2,8,3] f32[2,{24|8},4] f32[{16|8},4] -> f32[2,5] f32[2,{5|6},4] "
     "i32[2,5] u32[2] delta_scaling_factors=[1,1,1,1] confidence_threshold=0 iou_threshold=0.5 "
     "share_location=0"),
    ("BoxWithNmsLimit f32[8,{12|16}] f32[8,3] i32[8] -> f32[5,4] f32[{5|6}] i32[5] i32[5] "
     "nms_kernel_method=HARD nms_score_threshold=0 iou_threshold=0.5 sigma=1"),
    "AxisAlignedBboxTransform f32[8,4] f32[8,{12|13}] i32[8] f32[2,2] -> f32[8,{12|4}]",
    "BboxTransform f32[8,5] f32[8,{10|8}] f32[2,3] -> f32[8,10] i32[{2|8}] weights=[1,1,1,1]",
    ("GenerateProposals f32[1,2,2,3] f32[1,2,2,{12|3}] f32[3,4] f32[1,2] -> f32[5] f32[{5|6},4] "
     "i32[5] img_size_ratio=[1,1] iou_threshold=0.5"),
    ("CollectRpnProposals f32[3,5] f32[4,5] -*3 f32[{3|4}] {f32[4]||operand-count} -> "
     "f32[{7|2000},5] rpn_max_level={3|1}"),
    "DistributeFpnProposals f32[8,{4|3}] -> i32[{8|7}] f32[3,4] f32[5,{4|5}]",
    "HeatMapMaxKeyPoint f32[2,8,8,3] f32[{2|1},4] -> f32[2,3] f32[2,{3|2},2]",
    /* Sequences */
    ("Lstm f32[7,2,3] f32[4,{3|2}]*3 f32[4,{4|5}]*3 f32[4]*3 f32[{2|7},4] -> f32[7,2,{4|3}] "
     "f32[{2|7},4] f32[2,4]"),
    ("Lstm f32[2,7,3] f32[4,3]*3 f32[4,5]*3 f32[4]*3 - - {f32[4]|-|operand-count} f32[4]*3 "
     "f32[4,3] {f32[4,5]|-|operand-count} f32[4]*2 {f32[4]|-|operand-count} f32[4] "
     "{f32[5,4]|-|operand-count} f32[5] bool[] -> f32[2,7,5] f32[2,4] f32[2,{5|4}] time_major=0"),
    "Gru f32[7,2,3] f32[4,3]*3 f32[4,{4|3}]*3 -*6 f32[1,{2|7},4] -> f32[7,2,{4|3}] f32[1,{2|7},4]",
    "Buffer f32[1,2,3] -> f32[1,{8|2},3] buffer_dim=1 buffer_size={8|7} stride={4|3}",
    "Stft f32[1,{32|7},{1|3}] f32[{8|9}] -> f32[1,{7|8},{5|8},2] frame_step=4 frame_length=8",
    "Stft f32[1,32,2] {f32[8]||missing-parameter} -> f32[1,7,{8|5},2] frame_step=4 onesided=0",
    "HadamardTransform f32[2,{8|6}] -> f32[{2|3},8]",
    "RotaryEmbedding f32[2,4,3,8] f32[2,3,{2|4}]*2 -> f32[2,4,3,{8|4}] rotary_embedding_dim={4|5}",
    "RotaryEmbedding f32[1,4,2,8] f32[{9|5},4]*2 i32[1,2]:data=[0,8] -> f32[1,4,2,8]",
    ("GroupQueryAttention f32[2,3,16] i32[{2|1}] i32[] -> f32[2,{3|4},16] num_heads=2 "
     "kv_num_heads=1"),
    "If bool[1] -> {|f32[1]|operand-count} then_graph=branch",
};

const size_t shape_case_count = QL_COUNT(shape_cases);
