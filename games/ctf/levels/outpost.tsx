<?xml version='1.0' encoding='UTF-8'?>
<tileset version="1.8" name="terrain" columns="16" tilewidth="16" tileheight="16" tilecount="160">
 <image source="../assets/ctf/terrain.png" width="256" height="160" />
 <tile id="32">
  <animation>
   <frame tileid="32" duration="280" />
   <frame tileid="48" duration="280" />
   <frame tileid="64" duration="280" />
   <frame tileid="48" duration="280" />
  </animation>
 </tile>
 <tile id="33">
  <animation>
   <frame tileid="33" duration="280" />
   <frame tileid="49" duration="280" />
   <frame tileid="65" duration="280" />
   <frame tileid="49" duration="280" />
  </animation>
 </tile>
 <tile id="34">
  <animation>
   <frame tileid="34" duration="280" />
   <frame tileid="50" duration="280" />
   <frame tileid="66" duration="280" />
   <frame tileid="50" duration="280" />
  </animation>
 </tile>
 <tile id="35">
  <animation>
   <frame tileid="35" duration="280" />
   <frame tileid="51" duration="280" />
   <frame tileid="67" duration="280" />
   <frame tileid="51" duration="280" />
  </animation>
 </tile>
 <tile id="36">
  <animation>
   <frame tileid="36" duration="280" />
   <frame tileid="52" duration="280" />
   <frame tileid="68" duration="280" />
   <frame tileid="52" duration="280" />
  </animation>
 </tile>
 <tile id="37">
  <animation>
   <frame tileid="37" duration="280" />
   <frame tileid="53" duration="280" />
   <frame tileid="69" duration="280" />
   <frame tileid="53" duration="280" />
  </animation>
 </tile>
 <tile id="38">
  <animation>
   <frame tileid="38" duration="280" />
   <frame tileid="54" duration="280" />
   <frame tileid="70" duration="280" />
   <frame tileid="54" duration="280" />
  </animation>
 </tile>
 <tile id="39">
  <animation>
   <frame tileid="39" duration="280" />
   <frame tileid="55" duration="280" />
   <frame tileid="71" duration="280" />
   <frame tileid="55" duration="280" />
  </animation>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="280" />
   <frame tileid="56" duration="280" />
   <frame tileid="72" duration="280" />
   <frame tileid="56" duration="280" />
  </animation>
 </tile>
 <tile id="41">
  <animation>
   <frame tileid="41" duration="280" />
   <frame tileid="57" duration="280" />
   <frame tileid="73" duration="280" />
   <frame tileid="57" duration="280" />
  </animation>
 </tile>
 <tile id="42">
  <animation>
   <frame tileid="42" duration="280" />
   <frame tileid="58" duration="280" />
   <frame tileid="74" duration="280" />
   <frame tileid="58" duration="280" />
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="280" />
   <frame tileid="59" duration="280" />
   <frame tileid="75" duration="280" />
   <frame tileid="59" duration="280" />
  </animation>
 </tile>
 <tile id="44">
  <animation>
   <frame tileid="44" duration="280" />
   <frame tileid="60" duration="280" />
   <frame tileid="76" duration="280" />
   <frame tileid="60" duration="280" />
  </animation>
 </tile>
 <tile id="45">
  <animation>
   <frame tileid="45" duration="280" />
   <frame tileid="61" duration="280" />
   <frame tileid="77" duration="280" />
   <frame tileid="61" duration="280" />
  </animation>
 </tile>
 <tile id="46">
  <animation>
   <frame tileid="46" duration="280" />
   <frame tileid="62" duration="280" />
   <frame tileid="78" duration="280" />
   <frame tileid="62" duration="280" />
  </animation>
 </tile>
 <tile id="47">
  <animation>
   <frame tileid="47" duration="280" />
   <frame tileid="63" duration="280" />
   <frame tileid="79" duration="280" />
   <frame tileid="63" duration="280" />
  </animation>
 </tile>
 <tile id="80">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="81">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="82">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="83">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="84">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="85">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="86">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="87">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="88">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="89">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="90">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="91">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="92">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="93">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="94">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="95">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="128">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="129">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="130">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="131">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="132">
  <properties>
   <property name="opaque" type="bool" value="true" />
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="144">
  <properties>
   <property name="solid" type="bool" value="true" />
  </properties>
 </tile>
 <wangsets>
  <wangset name="dirt" tile="-1" type="corner">
   <wangcolor name="dirt" color="#ff8000" tile="-1" probability="1" />
   <wangtile tileid="17" wangid="0,0,0,0,0,0,0,1" />
   <wangtile tileid="18" wangid="0,1,0,0,0,0,0,0" />
   <wangtile tileid="19" wangid="0,1,0,0,0,0,0,1" />
   <wangtile tileid="20" wangid="0,0,0,0,0,1,0,0" />
   <wangtile tileid="21" wangid="0,0,0,0,0,1,0,1" />
   <wangtile tileid="22" wangid="0,1,0,0,0,1,0,0" />
   <wangtile tileid="23" wangid="0,1,0,0,0,1,0,1" />
   <wangtile tileid="24" wangid="0,0,0,1,0,0,0,0" />
   <wangtile tileid="25" wangid="0,0,0,1,0,0,0,1" />
   <wangtile tileid="26" wangid="0,1,0,1,0,0,0,0" />
   <wangtile tileid="27" wangid="0,1,0,1,0,0,0,1" />
   <wangtile tileid="28" wangid="0,0,0,1,0,1,0,0" />
   <wangtile tileid="29" wangid="0,0,0,1,0,1,0,1" />
   <wangtile tileid="30" wangid="0,1,0,1,0,1,0,0" />
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,1" />
  </wangset>
  <wangset name="water" tile="-1" type="corner">
   <wangcolor name="water" color="#ff8000" tile="-1" probability="1" />
   <wangtile tileid="33" wangid="0,0,0,0,0,0,0,1" />
   <wangtile tileid="34" wangid="0,1,0,0,0,0,0,0" />
   <wangtile tileid="35" wangid="0,1,0,0,0,0,0,1" />
   <wangtile tileid="36" wangid="0,0,0,0,0,1,0,0" />
   <wangtile tileid="37" wangid="0,0,0,0,0,1,0,1" />
   <wangtile tileid="38" wangid="0,1,0,0,0,1,0,0" />
   <wangtile tileid="39" wangid="0,1,0,0,0,1,0,1" />
   <wangtile tileid="40" wangid="0,0,0,1,0,0,0,0" />
   <wangtile tileid="41" wangid="0,0,0,1,0,0,0,1" />
   <wangtile tileid="42" wangid="0,1,0,1,0,0,0,0" />
   <wangtile tileid="43" wangid="0,1,0,1,0,0,0,1" />
   <wangtile tileid="44" wangid="0,0,0,1,0,1,0,0" />
   <wangtile tileid="45" wangid="0,0,0,1,0,1,0,1" />
   <wangtile tileid="46" wangid="0,1,0,1,0,1,0,0" />
   <wangtile tileid="47" wangid="0,1,0,1,0,1,0,1" />
  </wangset>
  <wangset name="wall" tile="-1" type="edge">
   <wangcolor name="wall" color="#ff8000" tile="-1" probability="1" />
   <wangtile tileid="81" wangid="1,0,0,0,0,0,0,0" />
   <wangtile tileid="82" wangid="0,0,1,0,0,0,0,0" />
   <wangtile tileid="83" wangid="1,0,1,0,0,0,0,0" />
   <wangtile tileid="84" wangid="0,0,0,0,1,0,0,0" />
   <wangtile tileid="85" wangid="1,0,0,0,1,0,0,0" />
   <wangtile tileid="86" wangid="0,0,1,0,1,0,0,0" />
   <wangtile tileid="87" wangid="1,0,1,0,1,0,0,0" />
   <wangtile tileid="88" wangid="0,0,0,0,0,0,1,0" />
   <wangtile tileid="89" wangid="1,0,0,0,0,0,1,0" />
   <wangtile tileid="90" wangid="0,0,1,0,0,0,1,0" />
   <wangtile tileid="91" wangid="1,0,1,0,0,0,1,0" />
   <wangtile tileid="92" wangid="0,0,0,0,1,0,1,0" />
   <wangtile tileid="93" wangid="1,0,0,0,1,0,1,0" />
   <wangtile tileid="94" wangid="0,0,1,0,1,0,1,0" />
   <wangtile tileid="95" wangid="1,0,1,0,1,0,1,0" />
  </wangset>
 </wangsets>
</tileset>
